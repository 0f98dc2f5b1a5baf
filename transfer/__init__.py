"""Export of a conversation, and import from CubePlex, ChatGPT and Open WebUI."""
