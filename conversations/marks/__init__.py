"""What a person notes for themselves: pins, unread marks and bookmarks."""
