"""Preview: the app that runs in a sandbox, served from an origin of its own."""
