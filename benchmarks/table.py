"""Lays the products' figures side by side, each with its ratio against the better peer."""

from benchmarks.figures import Results
from benchmarks.options import OURS

# Less is better in each of these. The other figures are counts, or checks on the run itself.
COMPARED = ("first_token_", "token_lag_", "time_", "server_cpu_", "pss_")
NOTES = ("skipped", "error", "errors")


def ratios(columns: dict[str, Results]) -> dict[str, dict[str, float]]:
    """Return the lowest peer figure over ours, by row and figure. Above 1, we are ahead."""
    peers = [results for product, results in columns.items() if product != OURS]
    found: dict[str, dict[str, float]] = {}
    for row, figures in columns.get(OURS, {}).items():
        for name, ours in figures.items():
            theirs = [peer[row][name] for peer in peers if name in peer.get(row, {})]
            if name.startswith(COMPARED) and ours and theirs:
                found.setdefault(row, {})[name] = round(min(map(float, theirs)) / float(ours), 2)
    return found


def render(columns: dict[str, Results]) -> str:
    """Return a Markdown table, then a line for each row that was skipped or had errors."""
    compared = ratios(columns)
    lines, notes = [["row", "figure", *columns, "ratio"]], []
    for row in dict.fromkeys(row for results in columns.values() for row in results):
        cells = {product: results.get(row, {}) for product, results in columns.items()}
        names = dict.fromkeys(name for figures in cells.values() for name in figures)
        for index, name in enumerate(name for name in names if name not in NOTES):
            values = [str(figures.get(name, "-")) for figures in cells.values()]
            ratio = compared.get(row, {}).get(name)
            lines.append(
                ["" if index else row, name, *values, "" if ratio is None else f"{ratio}x"]
            )
        notes += [
            f"{row}: {product}: {name}: {figures[name]}"
            for product, figures in cells.items()
            for name in NOTES
            if name in figures
        ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    table = [f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines]
    return "\n".join([*table, "", *notes]).rstrip()
