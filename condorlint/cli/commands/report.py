from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import click

from condorlint.cli import options
from condorlint.cli.output import Destination, progress_bar
from condorlint.collect.options import CollectOptions
from condorlint.files.atomic import check_writable
from condorlint.model.notices import Notice
from condorlint.model.pool import Snapshot
from condorlint.render.report import json as report_json
from condorlint.render.report import text as report_text
from condorlint.usecases.check import JudgeOptions
from condorlint.usecases.collect import collect
from condorlint.usecases.report import ReportOptions, exit_code, run_report
from condorlint.usecases.verdict import Thresholds

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 7 * 86_400}


def _seconds(ctx: click.Context, param: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    found = re.fullmatch(r"([0-9]{1,6}) ?([smhdw])", text.strip().lower())
    if not found:
        raise click.BadParameter(f"{text!r} is not a time such as 30m, 12h, 7d or 4w")
    return int(found[1]) * _SECONDS[found[2]]


def _age_option(flag: str, text: str, default: str | None = None) -> options.Decorator:
    return click.option(flag, metavar="AGE", callback=_seconds, default=default, show_default=True, help=text)


@click.command("report")
@options.sources
@options.path_option(
    "--state", metavar="DIR", required=True, help="Where runs are kept: a folder of its own."
)
@_age_option("--remind", "Repeat what is still open this often, such as 7d.")
@_age_option("--grace", "Announce an unread host or a stopped daemon only after this long.", "0s")
@_age_option("--keep", "How long history, trend and snapshots are kept.", "90d")
@click.option(
    "--keep-snapshots",
    type=click.IntRange(1),
    metavar="N",
    default=30,
    show_default=True,
    help="The most snapshots that are kept.",
)
@options.path_option("--metrics", help="Also write the metrics here, readable by all.")
@click.option("--always", is_flag=True, help="Write a notice even when nothing changed.")
@options.destination(("text", "json"))
@options.limit
@options.judging
@options.thresholds
@options.collecting
def command(
    sources: tuple[Path, ...],
    state: Path,
    metrics: Path | None,
    always: bool,
    destination: Destination,
    limit: str | None,
    judging: JudgeOptions,
    thresholds: Thresholds,
    collecting: CollectOptions,
    **periods: Any,
) -> int:
    """For cron: say what changed since the last run.

    When nothing changed it writes nothing, in any format, and exits 0. New findings exit 1, and newly
    unread hosts 3. DIR also gets latest.html, latest.json and condorlint.prom.
    """

    def gather(keyed: CollectOptions) -> Snapshot:
        with progress_bar() as progress:
            return collect(*sources, limit=limit, options=keyed, progress=progress)

    def deliver(notice: Notice) -> bool:
        render = report_json.render if destination.format == "json" else report_text.render
        return not (notice.has_news or always) or destination.write(render(notice, destination.style))

    if metrics is not None:
        options.refuse_overwriting_input("metrics")
        check_writable(metrics)
    chosen = ReportOptions(metrics=metrics, **periods)
    return exit_code(run_report(state, gather, deliver, chosen, judging, collecting), thresholds)
