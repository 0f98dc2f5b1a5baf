"""Writes a trace's times, tokens and costs, the same on the page and in the terminal."""

from datetime import datetime

from providers.exchange import Tokens


def duration(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{max(seconds, 0) * 1000:.0f} ms"
    if seconds < 59.95:
        return f"{seconds:.{2 if seconds < 9.995 else 1}f} s"
    minutes, rest = divmod(round(seconds), 60)
    if minutes < 60:
        return f"{minutes} min {rest} s"
    hours, minutes = divmod(minutes, 60)
    return f"{hours} h {minutes} min" if hours < 48 else f"{hours // 24} d {hours % 24} h"


def offset(seconds: float) -> str:
    """Return a time since the start. Unlike a duration, it keeps its seconds after hours."""
    if seconds < 59.95:
        return duration(seconds)
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}"


def moment(at: datetime) -> str:
    return f"{at:%Y-%m-%d %H:%M:%S}.{at.microsecond // 1000:03} UTC"


def tokens(usage: Tokens | None) -> str:
    return f"{usage['input']:,} in, {usage['output']:,} out" if usage else ""


def tokens_in_full(usage: Tokens) -> str:
    cached = f" ({usage['cached']:,} cached)" if usage["cached"] else ""
    return f"{usage['input']:,} in{cached}, {usage['output']:,} out"


def cost(usage: Tokens | None) -> str:
    if usage is None or (dollars := usage["cost"]) is None:
        return ""
    return "<$0.0001" if 0 < dollars < 0.0001 else f"${dollars:,.{4 if dollars < 1 else 2}f}"
