"""Lines of a transform that parse, and do not give the job what their author meant."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.assignments import WORD
from condorlint.analysis.site_attributes import provided_by
from condorlint.checks import Marked, Problem, config_check
from condorlint.checks.syntax.transforms import TransformInUse, transforms_in_use
from condorlint.condor.knobs import attributes_of, is_attribute
from condorlint.condor.knobs.attributes import attribute_of_command
from condorlint.condor.transforms import ROUTE_OPTIONS, Keyword
from condorlint.model.host import Host
from condorlint.model.report import Severity

_OLD_COMMAND = re.compile(r"(?i)(eval_set|set|copy|delete)_(\w+)")
_READ_BY_THE_DAEMON = {*ROUTE_OPTIONS, "GRIDRESOURCE", "NAME", "REQUIREMENTS", "UNIVERSE"}
_MACRO_READ = re.compile(r"(?i)(?:\$\w*\(|\bdefined\s)\s*(\w+)")
_BARE_WORD = re.compile(r"(?!(?:true|false|undefined|error)$)[a-z][a-z0-9_]*")
_ALL_VANILLA_JOBS = re.compile(r"(?i)[(\s]*(?:true|(?:MY\.)?JobUniverse\s*(?:==|=\?=|is)\s*5)[)\s]*")
# Nothing is lost if the old value is read, or the clauses of condor_submit are written anew. A macro may do either.
_KEEPS_REQUIREMENTS = re.compile(r"(?i)MY\.Requirements|\b(?:COPY|RENAME)\s+(?:Requirements|/)")
_REBUILDS_REQUIREMENTS = re.compile(r"(?i)Requirements|RequestMemory|\$")


@config_check("transform-invalid", lint=True)
def macro_in_place_of_set(host: Host) -> Iterator[Problem]:
    for used in transforms_in_use(host):
        for line in used.transform.statements_with(Keyword.MACRO):
            name, old = line.name, _OLD_COMMAND.fullmatch(line.name)
            meant = name if name.lower() in attributes_of("job") else attribute_of_command(name)
            if not (old or meant) or name.upper() in _READ_BY_THE_DAEMON or _is_read(host, name):
                continue
            command = f"{old[1].replace('_', '').upper()} {old[2]}" if old else f"SET {meant}"
            yield Problem(
                f"{used.name} does nothing with `{name} = ...`: that defines a macro, which nothing reads.",
                blame=[Marked(used.transform.setting, line.line.text)],
                # A transform in another file may read it.
                severity=Severity.INFO if host.is_fragment and not old else Severity.WARNING,
                fix=f"Start the line with `{command}`, with no = after it.",
                subject=name.lower(),
            )


@config_check("transform-invalid", lint=True)
def macro_gives_a_bare_word(host: Host) -> Iterator[Problem]:
    for used in (
        each for each in transforms_in_use(host) if not each.transform.statements_with(Keyword.EVALMACRO)
    ):
        macros: dict[str, list[str]] = {}
        for line in used.transform.statements_with(Keyword.MACRO):
            macros.setdefault(f"$({line.name.upper()})", []).append(line.value.text.strip())
        for line in used.transform.statements_with(Keyword.SET, Keyword.DEFAULT):
            words = macros.get(line.value.text.strip().upper(), [])
            if words and all(_is_plain_text(host, used, word) for word in words):
                yield Problem(
                    f"{used.name} sets {line.name} to {words[0]} without quotes. That is read as an attribute "
                    "of the job, and comes out undefined.",
                    blame=[Marked(used.transform.setting, line.line.text)],
                    severity=Severity.WARNING,
                    fix=f'Write "{line.value.text.strip()}", with the double quotes.',
                    subject=line.name.lower(),
                )


@config_check("policy-switched-off")
def requirements_are_replaced(host: Host) -> Iterator[Problem]:
    # A route leads to other machines, and rightly drops what the job asked of these.
    for used in (each for each in transforms_in_use(host) if each.kind.daemon == "SCHEDD"):
        transform = used.transform
        if _KEEPS_REQUIREMENTS.search(transform.setting.raw) or transform.statements_with(
            Keyword.IF, Keyword.UNREADABLE
        ):
            continue
        is_for_all = not transform.requirements or _ALL_VANILLA_JOBS.fullmatch(transform.requirements.text)
        for line in transform.statements_with(Keyword.SET) if is_for_all else ():
            if line.name.lower() == "requirements" and not _REBUILDS_REQUIREMENTS.search(line.value.text):
                yield Problem(
                    f"{used.name} replaces the Requirements of each job, so what its owner and condor_submit "
                    "put there no longer counts.",
                    blame=[Marked(transform.setting, line.line.text)],
                    # A constant turns the job's own choice off on purpose.
                    severity=Severity.INFO if line.value.text.strip().isalpha() else None,
                    fix="Write `SET Requirements ($(MY.Requirements)) && (...)`.",
                    subject="requirements",
                )


def _is_read(host: Host, macro: str) -> bool:
    texts = (setting.raw.upper() for _, setting in host.configured())
    return any(macro.upper() in _MACRO_READ.findall(text) for text in texts)


def _is_plain_text(host: Host, used: TransformInUse, word: str) -> bool:
    """Whether it looks like text, and nothing suggests that jobs bring an attribute of that name."""
    is_named_once = WORD.findall(used.transform.setting.raw.lower().replace(".", " ")).count(word) == 1
    is_known = is_attribute(word) or word in provided_by(host)
    return bool(_BARE_WORD.fullmatch(word)) and is_named_once and not is_known
