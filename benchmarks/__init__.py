"""Measures CubePlex beside Open WebUI, each used as its own web app uses it."""
