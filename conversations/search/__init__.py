"""Finds conversations by the words in them. docs/search.md explains how."""
