"""Settings, URLs, the servers and the launcher: what ties the apps into one product."""
