"""Files that people bring and that the agent makes: reading, keeping and serving them."""
