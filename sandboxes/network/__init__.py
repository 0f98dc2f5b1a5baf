"""The only way out of a sandbox: an HTTP proxy, and the lists that say where it may lead."""
