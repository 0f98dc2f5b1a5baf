"""The REST calls for models, providers and the local model."""
