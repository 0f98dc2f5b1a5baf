"""The OpenAI-compatible endpoint, where each request is a conversation with the agent."""
