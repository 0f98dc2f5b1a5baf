"""A conversation's pull request on GitHub, which its status follows."""
