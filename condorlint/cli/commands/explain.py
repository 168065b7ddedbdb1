from __future__ import annotations

import click

from condorlint.cli import options
from condorlint.cli.output import Destination
from condorlint.files.rule_catalogue import examples, rule
from condorlint.render.rules import explanation


@click.command("explain")
@click.argument("rule_id", metavar="RULE", shell_complete=options.complete_rule)
def command(rule_id: str) -> None:
    """Say what a rule finds, why it matters and how to fix it."""
    known = rule(rule_id.lower())
    destination = Destination()
    destination.write(explanation(known, examples(known.id), destination.style))
