"""Keeps snapshots of /workspace. It runs in a sandbox of its own, on the standard library alone."""
