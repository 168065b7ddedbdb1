"""`lint` of 200 lines of config against yamllint on 200 lines of YAML."""

from tests.benchmark import site
from tests.benchmark.measure import PROGRAMS, Row, cost, median

LINES = 200


def measure(folder):
    config = (site.COMMON + site.ACCESS_POINT + site.execute_host(1)).splitlines()
    for number in range(LINES):
        config += [
            f"# Attribute {number}",
            f"Limit{number} = ifThenElse(TotalCpus > {number}, $(HOUR) * {number}, 0)",
            f"STARTD_ATTRS = $(STARTD_ATTRS) Limit{number}",
            "",
        ]
    tasks = ["---"]
    for number in range(LINES):
        tasks += [
            f"# Task {number}",
            f"- name: Task {number}",
            f"  copy: {{src: a{number}, dest: /etc/a{number}}}",
            "",
        ]
    (folder / "site.conf").write_text("\n".join(config[:LINES]) + "\n")
    (folder / "tasks.yml").write_text("\n".join(tasks[:LINES]) + "\n")
    commands = (
        (PROGRAMS / "condorlint", "lint", folder / "site.conf"),
        (PROGRAMS / "yamllint", folder / "tasks.yml"),
    )
    runs = [[cost(*command) for command in commands] for _ in range(21)]
    ours, theirs = map(median, zip(*runs, strict=True))
    assert (ours.status, theirs.status) == (0, 0)
    yield Row(
        "lint of 200 lines: CPU / yamllint",
        f"{ours.cpu * 1000:.0f} ms / {theirs.cpu * 1000:.0f} ms",
        ours.cpu / theirs.cpu,
        1,
    )
