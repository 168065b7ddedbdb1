"""Write the files that are made from others: the rule pages and the snapshot's schema."""

import json
from pathlib import Path

from condorlint.files.rule_catalogue import all_rules, examples
from condorlint.model.rule import FAMILIES
from condorlint.storage.snapshot_file import line_schema

ROOT = Path(__file__).resolve().parent.parent
NOTICE = "<!-- Made from rules/*.yml by scripts/generate.py. -->"
INTRODUCTION = """\
An *error* means that something fails or is open to abuse. A *warning* is probably unintended, or fails under a common
condition. *Info* is worth knowing. The table gives a rule's usual severity; its page says when a finding has another.
`condorlint explain RULE` prints the same text, and `--select` and `--ignore` take a family's name.

Each example runs as a test. Its hosts start from a small healthy pool, and take their role from their name: `cm`, `ap`,
or an execute host. Lines that start with `# live` describe synthetic daemons. Paths under "Evidence" are in HTCondor's
repository."""


def generated():
    """The text of each file, by its path."""
    index = [NOTICE, "# Rules", INTRODUCTION]
    files = {}
    for family, title in FAMILIES.items():
        rules = [rule for rule in all_rules() if rule.family == family]
        rows = (
            f"| [`{r.id}`](rules/{family}.md#{r.id}) | {r.severity} | {_cell(r.summary)} |" for r in rules
        )
        index += [
            f"## {title} (`{family}`)",
            "\n".join(("| Rule | Severity | Finds |", "|---|---|---|", *rows)),
        ]
        files[ROOT / f"docs/rules/{family}.md"] = _page([NOTICE, f"# {title}", *map(_section, rules)])
    files[ROOT / "docs/rules.md"] = _page(index)
    files[ROOT / "condorlint/schemas/snapshot.schema.json"] = json.dumps(line_schema(), indent=1) + "\n"
    return files


def _section(rule):
    blocks = [
        f"## {rule.id}",
        f"**{str(rule.severity).capitalize()}.** {rule.summary.rstrip('.')}.",
        *filter(None, rule.why.split("\n")),
        f"**Fix:** {rule.fix}",
    ]
    # One of each kind; `explain` has them all.
    for fires in (True, False):
        example = next(example for example in examples(rule.id) if example.fires is fires)
        hosts = (f"## {host}\n{text}".rstrip() for host, text in example.hosts)
        text = "\n".join(hosts).replace("\r", "").replace("\0", "\\0")
        blocks += [f"{'Fires' if fires else 'Quiet'}: {example.title}", f"```\n{text}\n```"]
    return "\n\n".join(
        [*blocks, f"Versions: {rule.versions.rstrip('.')}. Evidence: {'; '.join(rule.evidence)}."]
    )


def _cell(text):
    return text.replace("|", "\\|")


def _page(blocks):
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    for path, text in generated().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
