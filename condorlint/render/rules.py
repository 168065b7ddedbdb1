"""The rules, for `rules` and `explain`."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from dataclasses import asdict

from condorlint.model.rule import Example, Rule
from condorlint.render.check.json import dumps
from condorlint.render.check.text import COLOURS
from condorlint.render.terminal import Style, printable, table


def rules_text(rules: Sequence[Rule]) -> str:
    rows = [(rule.id, str(rule.severity), rule.family, rule.summary) for rule in rules]
    return table(rows, headers=("Rule", "Severity", "Family", "Finds")) + "\n"


def rules_json(rules: Sequence[Rule]) -> str:
    return dumps([asdict(rule) | {"severity": str(rule.severity)} for rule in rules])


def explanation(rule: Rule, examples: Sequence[Example], style: Style) -> str:
    severity = style.paint(str(rule.severity), COLOURS[rule.severity])
    blocks = [
        f"{style.paint(rule.id, bold=True)} ({severity}; {rule.family})\n{style.paragraph(rule.summary)}",
        *map(style.paragraph, filter(None, rule.why.split("\n"))),
        style.paragraph(f"Fix: {rule.fix}"),
        style.paragraph(f"Versions: {rule.versions}"),
        *(_example(example, style) for example in examples),
        style.paragraph(f"Evidence: {'; '.join(rule.evidence)}"),
    ]
    return "\n\n".join(blocks) + "\n"


def _example(example: Example, style: Style) -> str:
    verdict = style.paint("Fires", "red") if example.fires else style.paint("Quiet", "green")
    lines = [f"  {verdict}: {example.title}"]
    for host, text in example.hosts:
        shown = "\n".join(map(printable, (text or "# nothing of its own").split("\n")))
        lines += (f"    {host}:", textwrap.indent(shown, "      "))
    return "\n".join(lines)
