"""The agent's side of subagents: the choice of a model, and their changes to files."""
