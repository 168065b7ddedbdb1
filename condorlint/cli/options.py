"""Groups of options that several commands share, each passed to the command as one object."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from condorlint.cli.output import Destination
from condorlint.collect.options import CollectOptions
from condorlint.condor.versions import parse_version
from condorlint.files.rule_catalogue import rule_ids
from condorlint.inventory.policy import read_policy_file
from condorlint.model.errors import InputError
from condorlint.model.inventory import Policy
from condorlint.render import FORMATS
from condorlint.storage.baseline_file import read_baseline
from condorlint.usecases.check import JudgeOptions
from condorlint.usecases.verdict import Thresholds

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

PATH = click.Path(path_type=Path)


def grouped(name: str, build: Callable[..., object], **options: Decorator) -> Decorator:
    """Return a decorator that adds the options and passes `build(**values)` to the command as `name`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_group(**values: Any) -> Any:
            group = build(**{key: values.pop(key) for key in options})
            return command(**values, **{name: group})

        decorated: Command = with_group
        for option in reversed(options.values()):
            decorated = option(decorated)
        return decorated

    return decorate


def complete_rule(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[str]:
    return [rule for rule in rule_ids() if rule.startswith(incomplete)]


def refuse_overwriting_input(option: str) -> None:
    """Refuse an option's output file if the command line also names it as an input."""
    values = dict(click.get_current_context().params)
    written = values.pop(option)
    if written is None or not os.path.isfile(written):
        return
    # `lint` and `show` take their paths as text, and `--put` takes pairs.
    given = [*values.pop("paths", ()), *values.pop("words", ()), *(put[0] for put in values.pop("put", ()))]
    for value in values.values():
        given += (each for each in (value if isinstance(value, tuple) else [value]) if isinstance(each, Path))
    if any(os.path.isfile(path) and os.path.samefile(path, written) for path in given):
        raise InputError(
            f"--{option} would overwrite {written}, which this command uses; choose another name"
        )


def _destination(format: str, output: Path | None, verbose: bool) -> Destination:
    if str(output) == "-":
        return Destination(format, None, verbose)
    refuse_overwriting_input("output")
    return Destination(format, output, verbose)


def destination(formats: Sequence[str] = FORMATS) -> Decorator:
    return grouped(
        "destination",
        _destination,
        format=click.option(
            "--format", type=click.Choice(formats, case_sensitive=False), default="text", show_default=True
        ),
        output=path_option("-o", "--output", help="Write to FILE and not to stdout."),
        verbose=click.option(
            "-v", "--verbose", is_flag=True, help="Cut nothing short, and list what was not evaluated."
        ),
    )


def _judge_options(
    select: Sequence[str],
    ignore: Sequence[str],
    policy: Path | None = None,
    target_version: str | None = None,
    baseline: Path | None = None,
) -> JudgeOptions:
    options = JudgeOptions(select, ignore, parse_version(target_version) if target_version else None)
    if not options.rules(Policy()):
        click.echo("condorlint: --select and --ignore leave no rule to run", err=True)
    return replace(
        options,
        policy=read_policy_file(policy) if policy else Policy(),
        baseline=read_baseline(baseline) if baseline else (),
    )


def _repository_policy() -> Path | None:
    """Return the nearest .condorlint.yml, from the current folder up to the top of its repository."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / ".condorlint.yml").is_file():
            return Path(os.path.relpath(folder / ".condorlint.yml"))
        if (folder / ".git").exists():
            break
    return None


def path_option(*flags: str, help: str, metavar: str = "FILE", **settings: Any) -> Decorator:
    return click.option(*flags, type=PATH, metavar=metavar, help=help, **settings)


def _rule_option(flag: str, text: str) -> Decorator:
    return click.option(flag, multiple=True, metavar="RULES", shell_complete=complete_rule, help=text)


sources = click.argument("sources", nargs=-1, required=True, type=PATH, metavar="SOURCE...")
limit = click.option(
    "-l", "--limit", metavar="PATTERN", help="Only these hosts: names, groups, globs, ranges, !not."
)
timeout = click.option(
    "--timeout",
    type=click.FloatRange(0, 86400, min_open=True),
    metavar="SECONDS",
    default=120,
    show_default=True,
    help="For one host, from connecting to the last byte.",
)

collecting = grouped(
    "collecting",
    CollectOptions,
    jobs=click.option(
        "-j",
        "--jobs",
        type=click.IntRange(1, 1000),
        metavar="N",
        default=50,
        show_default=True,
        help="Hosts at a time.",
    ),
    timeout=timeout,
    queue=click.option(
        "--queue/--no-queue", default=True, help="Read each schedd's job queue.  [default: on]"
    ),
    logs=click.option(
        "--logs/--no-logs", default=True, help="Look for known symptoms in daemons' logs.  [default: on]"
    ),
    run_programs=click.option(
        "--run-programs", is_flag=True, help="Run the programs that local or proposed files name."
    ),
)

_RULE_CHOICE = {
    "select": _rule_option("--select", "Only these rules: ids, globs or families, separated by commas."),
    "ignore": _rule_option("--ignore", "All but these rules."),
}
choosing_rules = grouped("judging", _judge_options, **_RULE_CHOICE)
linting = grouped(
    "judging",
    _judge_options,
    **_RULE_CHOICE,
    policy=path_option(
        "--policy",
        default=_repository_policy,
        help="The site's policy.  [default: the repository's .condorlint.yml]",
    ),
)
judging = grouped(
    "judging",
    _judge_options,
    **_RULE_CHOICE,
    policy=path_option("--policy", help="The site's policy, which adds to the inventory's."),
    target_version=click.option(
        "--target-version", metavar="VERSION", help="Also say what an upgrade to it would break."
    ),
    baseline=path_option("--baseline", help="Hide the findings that FILE knows."),
)

_FAIL_ON = click.option(
    "--fail-on",
    type=click.Choice(("error", "warning", "info", "never"), case_sensitive=False),
    default="warning",
    show_default=True,
    help="The lowest severity that gives exit code 1.",
)
_ALLOW_INCOMPLETE = click.option(
    "--allow-incomplete", metavar="N|N%", default="0", help="Unread hosts that do not give exit code 3."
)
thresholds = grouped("thresholds", Thresholds, fail_on=_FAIL_ON, allow_incomplete=_ALLOW_INCOMPLETE)
allow_incomplete = grouped("thresholds", Thresholds, allow_incomplete=_ALLOW_INCOMPLETE)
