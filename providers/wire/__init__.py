"""Calls models. Only the worker imports this package: the SDKs take seconds to load."""

from providers.wire.calls import complete, render, stream
from providers.wire.transport import close
from providers.wire.usage import estimated_tokens
from providers.wire.warming import warm_up

__all__ = ["close", "complete", "estimated_tokens", "render", "stream", "warm_up"]
