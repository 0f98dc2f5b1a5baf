"""Automations: prompts that are sent on a schedule or on a signed webhook."""
