#!/usr/bin/env python
"""Prints what a CSV, TSV, Excel or JSON table holds. Usage: describe_table.py FILE"""

import sys
from pathlib import Path

import pandas as pd


def load(path: Path) -> dict[str, pd.DataFrame]:
    """Values stay as they are written, so that nothing is lost to a guess."""
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xlsm", ".xls"):
        return pd.read_excel(path, sheet_name=None, dtype=object)
    if suffix in (".json", ".jsonl"):
        return {path.name: pd.read_json(path, lines=suffix == ".jsonl", dtype=False)}
    with path.open(errors="replace") as file:
        separator = max(",;\t|", key=file.readline().count)
    try:
        return {f"{path.name}, sep={separator!r}": pd.read_csv(path, sep=separator, dtype=str)}
    except UnicodeDecodeError:
        sys.exit(f"{path} is not UTF-8. Convert it first: iconv -f ENCODING -t UTF-8")


def describe(column: pd.Series) -> str:
    values = column.dropna().astype(str)
    if values.empty:
        return "empty"
    facts = [f"{len(column) - len(values):,} missing", f"{values.nunique():,} distinct"]
    numbers = pd.to_numeric(values, errors="coerce")
    if values.str.fullmatch(r"0\d+").any():
        facts.append("LEADING ZEROS: read it as text")
    elif numbers.notna().mean() > 0.5:
        low, middle, high = numbers.quantile([0, 0.5, 1])
        facts.append(f"numbers from {low:,.10g} to {high:,.10g}, median {middle:,.10g}")
        if odd := list(values[numbers.isna()].unique()[:3]):
            facts.append(f"NOT NUMBERS: {odd}")
        return "; ".join(facts)
    elif values.str.fullmatch(r"\d{4}-\d\d-\d\d.*").all():
        return "; ".join([*facts, f"dates from {values.min()} to {values.max()}"])
    elif values.str.fullmatch(r"[-$€£ ]*\d+([, ]\d+|\.\d+$|\.\d{3},\d+)*[ %€]*").all():
        facts.append("NUMBERS AS TEXT: mind the separators and signs")
    if values.str.strip().str.casefold().nunique() < values.nunique():
        facts.append("SAME LABEL SPELT DIFFERENTLY")
    commonest = values.value_counts().head(4).items()
    return "; ".join([*facts, ", ".join(f"{text[:40]!r} ({count})" for text, count in commonest)])


if len(sys.argv) != 2:
    sys.exit(__doc__)
for name, table in load(Path(sys.argv[1])).items():
    print(f"## {name}: {len(table):,} rows, {table.astype(str).duplicated().sum():,} repeated")
    for heading, column in table.items():
        print(f"- {heading!r}: {describe(column)}")
    print(f"Its last rows:\n{table.tail(3).to_string(max_cols=12, max_colwidth=30)}\n")
