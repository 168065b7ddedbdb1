"""Fill a page's template, with every value escaped and a policy that lets the page load nothing."""

from __future__ import annotations

import base64
import hashlib
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from markupsafe import Markup

from condorlint.condor.versions import dotted
from condorlint.model.hostnames import fold
from condorlint.model.report import Report, Severity
from condorlint.render.evidence import knobs_and_place
from condorlint.render.lacks import hosts_by_reason, rules_by_lack, unseen
from condorlint.render.long_values import parted
from condorlint.render.terminal import counted, printable
from condorlint.render.times import moment
from condorlint.version import __version__

if TYPE_CHECKING:
    from jinja2 import Environment

_TEMPLATES = Path(__file__).parent / "templates"


class _Inline(NamedTuple):
    text: Markup
    digest: str


def fill(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values) + "\n"


def shorten(text: str, limit: int = 300) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


@cache
def _environment() -> Environment:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_visible,
    )
    environment.filters.update(
        fold=lru_cache(maxsize=256)(fold),
        shorten=shorten,
        moment=moment,
        thousands="{:,}".format,
        counted=counted,
        dotted=dotted,
        by_reason=hosts_by_reason,
        by_lack=rules_by_lack,
        unseen=unseen,
        parted=parted,
        knobs_and_place=knobs_and_place,
        folded_groups=_folded_groups,
    )
    environment.globals.update(
        style=_inline("page.css"),
        script=_inline("patterns.js", "filters.js"),
        version=__version__,
        severities=tuple(reversed(Severity)),
        severity_names={
            Severity.ERROR: "Errors",
            Severity.WARNING: "Warnings",
            Severity.INFO: "Info",
        },
    )
    return environment


def _folded_groups(report: Report) -> list[tuple[str, str]]:
    """Return the hosts of each inventory group, and of "all", for the host filter."""
    members: dict[str, list[str]] = {}
    for host in report.snapshot.hosts if report.snapshot else ():
        for group in host.groups:
            members.setdefault(group.lower(), []).append(host.name)
    return [(group, fold(names)) for group, names in (*members.items(), ("all", list(report.hosts)))]


def _visible(value: object) -> object:
    """Return the value with control and text-direction characters escaped, since they could disguise it."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _inline(*names: str) -> _Inline:
    text = "".join((_TEMPLATES / name).read_text(encoding="utf-8") for name in names)
    digest = base64.b64encode(hashlib.sha256(text.encode("utf-8")).digest()).decode("ascii")
    return _Inline(Markup(text), f"sha256-{digest}")
