"""The model that this server runs itself, on llama.cpp, for sites with no provider key."""
