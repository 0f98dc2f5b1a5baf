"""Traces. Nothing is stored for them: a trace is read from the run's own rows."""
