"""A conversation's own branch and clone, in a project with a GitHub repository."""
