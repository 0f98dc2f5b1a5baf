"""Outgoing webhooks: signed calls that tell other programs what has happened."""
