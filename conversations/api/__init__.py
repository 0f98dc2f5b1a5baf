"""The REST views of conversations. They parse and authorise, then call one action."""
