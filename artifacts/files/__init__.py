"""The Files tab: people browse, edit, upload and download what is in a sandbox."""
