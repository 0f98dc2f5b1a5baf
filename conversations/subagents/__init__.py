"""Subagents: child conversations, whose runs are part of a turn of their parent."""
