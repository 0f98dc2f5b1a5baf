"""What the agent does through outside services: searching, reading pages and making images."""
