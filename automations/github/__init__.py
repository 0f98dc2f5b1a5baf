"""Connects projects to GitHub, and follows their pull requests."""
