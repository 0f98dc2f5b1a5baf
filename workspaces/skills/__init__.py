"""A workspace's skills: their format, their rows and those that come with CubePlex."""
