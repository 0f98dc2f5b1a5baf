"""Places spans on a time axis whose long waits are folded, so that the work stays readable."""

from bisect import bisect_right
from dataclasses import dataclass

from agents.traces import figures
from agents.traces.spans import Kind, Span, Trace

SHORT_WAIT = 2  # Seconds. A wait up to this long is always drawn to scale.
LONG_SILENCE = 60  # A tool or a wordless model that takes longer is being waited for.
ONE_FOLD, ALL_FOLDS = 0.15, 0.5  # Their most, as shares of the time that is drawn to scale.
LEAST_SECONDS = 0.01
TICKS = (0, 25, 50, 75, 100)

Stretch = tuple[float, float]


@dataclass(frozen=True)
class Bar:
    """`left` and `width` are percentages of the axis, and `first_token` of the bar."""

    span: Span
    left: float
    width: float
    first_token: float | None


@dataclass(frozen=True)
class Fold:
    left: float
    width: float


@dataclass(frozen=True)
class Waterfall:
    bars: list[Bar]
    folds: list[Fold]
    ticks: list[str]


def lay_out(trace: Trace) -> Waterfall:
    # A title may arrive after the run has ended.
    last = max(trace.end, *(span.end for span in trace.spans))
    total = max(trace.since_start(last), LEAST_SECONDS)
    folded, room = _folded(_waits(trace, total), total)
    times, drawn = [0.0], [0.0]
    for start, end in folded:
        before = drawn[-1] + start - times[-1]
        times += [start, end]
        drawn += [before, before + room]
    drawn.append(drawn[-1] + total - times[-1])
    times.append(total)
    places = [100 * each / drawn[-1] for each in drawn]

    def bar(span: Span) -> Bar:
        start = trace.since_start(span.start)
        left, right = (_between(at, times, places) for at in (start, start + span.seconds))
        mark = None
        if span.first_token is not None and span.seconds:
            mark = round(min(100 * span.first_token / span.seconds, 100), 1)
        return Bar(span, round(left, 3), round(right - left, 3), mark)

    edges = zip(places[1:-1:2], places[2:-1:2], strict=True)
    return Waterfall(
        [bar(span) for span in trace.spans],
        [Fold(round(left, 3), round(right - left, 3)) for left, right in edges],
        [figures.offset(_between(tick, places, times)) for tick in TICKS],
    )


def _waits(trace: Trace, total: float) -> list[Stretch]:
    """Return the long stretches between pieces of work."""
    gaps, busy_until = [], 0.0
    for span in sorted(filter(_is_work, trace.spans), key=lambda span: span.start):
        gaps.append((busy_until, trace.since_start(span.start)))
        busy_until = max(busy_until, trace.since_start(span.end))
    gaps.append((busy_until, total))
    return [(start, end) for start, end in gaps if end - start > SHORT_WAIT]


def _is_work(span: Span) -> bool:
    lively = span.first_token is not None or span.seconds <= LONG_SILENCE
    return span.kind in (Kind.MODEL, Kind.TOOL) and lively


def _folded(waits: list[Stretch], total: float) -> tuple[list[Stretch], float]:
    """Return the waits that are worth folding, and the seconds of axis that each one gets."""
    rest = max(total - sum(end - start for start, end in waits), LEAST_SECONDS)
    room = rest * min(ONE_FOLD, ALL_FOLDS / max(len(waits), 1))
    return [(start, end) for start, end in waits if end - start > 2 * room], room


def _between(value: float, known: list[float], wanted: list[float]) -> float:
    """Interpolate from one rising list to another."""
    after = min(bisect_right(known, value), len(known) - 1)
    step = known[after] - known[after - 1]
    share = (value - known[after - 1]) / step if step else 1
    return wanted[after - 1] + share * (wanted[after] - wanted[after - 1])
