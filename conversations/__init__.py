"""Conversations, their entries and runs, and the events that keep clients current."""
