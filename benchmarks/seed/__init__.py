"""Puts accounts and history straight into the database of a running CubePlex."""
