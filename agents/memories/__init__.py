"""Memories: what the agent keeps from one conversation to the next."""
