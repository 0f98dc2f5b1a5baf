"""Where spans land on the waterfall's axis."""

from datetime import timedelta

from pytest import approx

from agents.traces.spans import Kind, Span, Trace
from agents.traces.waterfall import lay_out
from conversations.models import Run


def laid_out(*steps):
    """Lay out (kind, seconds) steps that follow one another."""
    run, spans = Run(), []
    at = run.created_at
    for kind, seconds in steps:
        start, at = at, at + timedelta(seconds=seconds)
        first_token = seconds / 4 if kind == Kind.MODEL else None
        spans.append(Span(kind=kind, name="", start=start, end=at, first_token=first_token))
    return lay_out(Trace(run, spans, at))


def test_work_and_short_waits_are_drawn_to_scale():
    waterfall = laid_out((Kind.QUEUE, 1), (Kind.MODEL, 6), (Kind.TOOL, 3))
    assert [(bar.left, bar.width) for bar in waterfall.bars] == [(0, 10), (10, 60), (70, 30)]
    assert (waterfall.bars[1].first_token, waterfall.folds) == (25, [])
    assert waterfall.ticks == ["0 ms", "2.50 s", "5.00 s", "7.50 s", "10.0 s"]


def test_a_night_spent_waiting_for_approval_is_folded():
    waterfall = laid_out((Kind.MODEL, 2), (Kind.APPROVAL, 36_000), (Kind.TOOL, 1))
    (model, approval, tool), (fold,) = waterfall.bars, waterfall.folds
    assert model.width == approx(2 * tool.width, abs=0.01)
    assert (fold.left, fold.width) == (approval.left, approval.width)
    assert fold.width < 15
    assert waterfall.ticks[-1] == "10:00:03"


def test_a_long_command_is_folded_and_a_long_answer_is_not():
    waterfall = laid_out((Kind.MODEL, 100), (Kind.TOOL, 600), (Kind.MODEL, 5))
    assert [fold.left for fold in waterfall.folds] == [waterfall.bars[1].left]


def test_many_waits_leave_most_of_the_axis_to_the_work():
    bars = laid_out(*[(Kind.MODEL, 1), (Kind.APPROVAL, 30)] * 100).bars
    assert sum(bar.width for bar in bars if bar.span.kind == Kind.MODEL) > 60
    assert bars[-1].left + bars[-1].width == approx(100, abs=0.01)


def test_a_run_that_took_no_time_has_an_axis():
    assert laid_out((Kind.QUEUE, 0)).bars[0].width == 0
