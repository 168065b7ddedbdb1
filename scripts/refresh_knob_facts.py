#!/usr/bin/env python3
"""Refresh the generated knob facts from HTCondor's source.

A git checkout or git directory with release tags replaces them. A plain tree adds its one version.
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from knob_facts import merge
from knob_facts.scan import scan
from knob_facts.trees import SourceError, releases

FILES = (
    ("knobs.tsv", merge.KNOB_COLUMNS, merge.knobs),
    ("templates.tsv", merge.TEMPLATE_COLUMNS, merge.templates),
    ("attributes.tsv", merge.ATTRIBUTE_COLUMNS, merge.attributes),
    ("series.tsv", merge.SERIES_COLUMNS, merge.series),
)


def read(path: Path, columns: tuple[str, ...]) -> merge.Rows:
    lines = path.read_text("utf-8").splitlines()[1:] if path.exists() else []
    cells = [line.split("\t") + [""] * len(columns) for line in lines]
    return {row[0].upper(): dict(zip(columns, row, strict=False)) for row in cells}


def write(path: Path, columns: tuple[str, ...], rows: merge.Rows) -> None:
    keys = sorted(rows, key=merge.series_of) if columns == merge.SERIES_COLUMNS else sorted(rows)
    lines = ["\t".join(rows[key].get(column, "") for column in columns).rstrip("\t") for key in keys]
    path.write_text("\n".join(["#" + "\t".join(columns), *lines, ""]), "utf-8", newline="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="HTCondor's source tree or git directory")
    default = Path(__file__).resolve().parent.parent / "rules" / "facts" / "generated"
    parser.add_argument("--output", type=Path, default=default, help="default: rules/facts/generated")
    options = parser.parse_args()
    try:
        scans = [scan(release) for release in releases(options.source)]
    except (SourceError, OSError) as error:
        sys.exit(f"{parser.prog}: {error}")
    options.output.mkdir(parents=True, exist_ok=True)
    for name, columns, fold in FILES:
        path = options.output / name
        rows = fold(scans, {} if scans[-1].release.tag else read(path, columns))
        write(path, columns, rows)
        print(f"{name}: {len(rows)} rows")


if __name__ == "__main__":
    main()
