"""A ratio is taken against whichever peer column is better at that figure."""

from benchmarks.table import ratios


def test_each_ratio_is_against_the_better_peer_and_counts_have_none():
    columns = {
        "cubeplex": {"open": {"time_p50_ms": 10, "time_p95_ms": 80, "rows": 50}},
        "openwebui-sqlite": {"open": {"time_p50_ms": 30, "time_p95_ms": 90, "rows": 60}},
        "openwebui-postgres": {"open": {"time_p50_ms": 50, "time_p95_ms": 40, "rows": 60}},
    }
    assert ratios(columns) == {"open": {"time_p50_ms": 3, "time_p95_ms": 0.5}}


def test_a_row_that_no_peer_measured_has_no_ratio():
    columns = {
        "cubeplex": {"open": {"time_p50_ms": 10}},
        "openwebui-sqlite": {"open": {"error": "TimeoutError"}},
    }
    assert ratios(columns) == {}
