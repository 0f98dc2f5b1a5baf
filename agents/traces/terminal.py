"""Writes a trace as plain text that is safe to print."""

import re
from collections.abc import Iterator
from textwrap import indent

from agents.traces import figures
from agents.traces.spans import Span, Trace
from conversations.details import Failure

HEADINGS = ("SPAN", "AT", "TOOK", "FIRST TOKEN", "STATUS", "TOKENS", "COST", "WHAT")
# What a terminal would obey: control characters, and those that reorder or break a line.
_OBEYED = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Spell out control characters as JSON does, so that JSON stays valid."""
    return _OBEYED.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def as_text(trace: Trace, *, full: bool = False) -> str:
    return printable("\n".join(_lines(trace, full)))


def _lines(trace: Trace, full: bool) -> Iterator[str]:
    run = trace.run
    yield f"Run {run.pk}: {run.status}"
    yield from _facts({"Conversation": str(run.conversation)} | trace.facts() | trace.totals())
    if run.error:
        yield from _error(run.error)
    rows = [HEADINGS, *(_cells(trace, span) for span in trace.spans)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    heading, *lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    yield f"\n{heading}"
    for span, line in zip(trace.spans, lines, strict=True):
        yield line
        if span.error:
            yield from _error(span.error)
        if full:
            yield from _facts(span.all_facts())
            yield from (_quoted(name, text) for name, text in span.texts)


def _cells(trace: Trace, span: Span) -> tuple[str, ...]:
    return (
        f"  {span.key}" if span.within else span.key,
        figures.offset(trace.since_start(span.start)),
        span.duration,
        "" if span.first_token is None else figures.duration(span.first_token),
        span.status,
        span.tokens,
        span.cost,
        f"{span.name}: {span.summary}" if span.summary and not span.error else span.name,
    )


def _facts(facts: dict[str, str]) -> Iterator[str]:
    return (f"    {name}: {' '.join(value.split())}" for name, value in facts.items())


def _error(error: Failure) -> Iterator[str]:
    yield _quoted(f"Error ({error['code']})", f"{error['message']}\n{error['raw']}")


def _quoted(heading: str, text: str) -> str:
    # The margin keeps a model's words from passing for rows of the trace.
    body = indent(printable(text).rstrip(), "    | ", lambda _: True)
    return f"    {' '.join(heading.split())}:\n{body}"
