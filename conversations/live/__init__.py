"""Pushes events to open sockets and event streams, from within the web process."""
