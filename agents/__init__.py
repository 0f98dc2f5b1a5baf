"""The agent: its loop, what it is shown, its tools and its traces."""
