"""Plumbing that every app shares. It knows nothing of people or conversations."""
