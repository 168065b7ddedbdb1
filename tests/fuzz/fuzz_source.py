"""Fuzz the config source parser and reader. From the project's root:

python -m tests.fuzz.fuzz_source -max_total_time=180 -timeout=20
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["condorlint"]):
    from condorlint.condor.source import parse
    from condorlint.condor.source.expansion import expand
    from condorlint.condor.source.macros import find_cycles, scan
    from condorlint.condor.source.reader import Reader

from tests.condor.source.corpus import TRAPS, generate

VERSIONS = (None, (10, 1, 0), (25, 11, 0))
TEMPLATE = "if $(1?)\nZZ_$(1:A) = $(ZZ_A) $(2+) $(0#)\nendif\n"


def check(data):
    text = data.decode("utf-8", "surrogateescape")
    version = VERSIONS[len(data) % len(VERSIONS)]
    document = parse(text, version)
    rows = text.split("\n")
    recoded = document.nul_lines or any(error.kind in ("bom", "utf-16") for error in document.errors)
    for assignment in () if recoded else document.assignments:
        for reference in scan(assignment.value):
            line, column = assignment.position(reference.start)
            assert rows[line - 1][column - 1] == "$"
    reading = Reader(
        version=version,
        default=lambda name: None if len(name) == 1 else "",
        include=lambda target, parent: (target, document) if target == "itself.conf" else None,
        template=lambda category, name: TEMPLATE,
    ).read_all([("root", document)])
    find_cycles(reading.raw)
    for raw in reading.raw.values():
        expand(raw, reading.lookup)


def main():
    with tempfile.TemporaryDirectory() as folder:
        seeds = [*TRAPS.values(), *map(generate, range(50))]
        for index, seed in enumerate(seeds):
            Path(folder, str(index)).write_bytes(seed[:2000])
        atheris.Setup([*sys.argv, folder], check)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
