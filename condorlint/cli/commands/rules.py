from __future__ import annotations

import click

from condorlint.cli import options
from condorlint.cli.output import Destination
from condorlint.files.rule_catalogue import all_rules
from condorlint.model.inventory import Policy
from condorlint.render.rules import rules_json, rules_text
from condorlint.usecases.check import JudgeOptions


@click.command("rules")
@options.destination(("text", "json"))
@options.choosing_rules
def command(destination: Destination, judging: JudgeOptions) -> None:
    """List the rules."""
    chosen = judging.rules(Policy())
    rules = [rule for rule in all_rules() if rule.id in chosen]
    destination.write(rules_json(rules) if destination.format == "json" else rules_text(rules))
