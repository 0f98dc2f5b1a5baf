"""Calls models. Only the worker imports this package: the SDKs take seconds to load."""

from providers.wire.calls import complete, render, stream, warm_up
from providers.wire.transport import close
from providers.wire.usage import estimated_tokens

__all__ = ["close", "complete", "estimated_tokens", "render", "stream", "warm_up"]
