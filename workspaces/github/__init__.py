"""A project's repository on GitHub, and the calls that reach it."""
