"""Skills: taking them in, listing them to the model and loading them."""
