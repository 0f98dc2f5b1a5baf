"""Share links: read-only snapshots of a conversation."""
