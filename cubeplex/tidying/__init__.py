"""Removing projects, and purging them and conversations: in REST and in Django admin."""
