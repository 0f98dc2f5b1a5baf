"""Prior work: the tools that read other conversations and their artifacts."""
