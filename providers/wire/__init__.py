"""Calls models. Only the worker imports this package: the SDKs take seconds to load."""

from providers.wire.calls import complete, render, stream, warm_up
from providers.wire.transport import close

__all__ = ["close", "complete", "render", "stream", "warm_up"]
