"""Configuration that a program prints, and values that change from one read to the next."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.analysis.programs import Program, programs_of, programs_of_live, run_by_tool
from condorlint.checks import (
    Evidence,
    Location,
    Marked,
    Observed,
    Problem,
    Result,
    Unknown,
    check,
    config_check,
)
from condorlint.checks.citing import listed
from condorlint.condor.knobs import Trait, traits
from condorlint.condor.macro_chain import with_its_macros
from condorlint.condor.source.macros import scan
from condorlint.model.host import Basis, Host
from condorlint.model.report import Severity
from condorlint.model.settings import Setting, plain_name

_CHANGING = ("RANDOM_CHOICE", "RANDOM_INTEGER", "ENV")
_MOST_ROWS = 20


def _must_agree(name: str) -> bool:
    plain = plain_name(name)
    return plain.startswith(("SEC_", "ALLOW_")) or Trait.AGREEMENT in traits(plain)


@config_check("config-from-program", needs=Evidence.SOURCES, lint=True)
def config_from_program(host: Host) -> Iterator[Problem]:
    programs = programs_of(host)
    by_source: dict[str | None, list[Setting]] = {}
    for _, setting in host.configured() if programs else ():
        source = setting.origin.source
        key = f"{run_by_tool(host, source)} |" if source.endswith("|") else source
        by_source.setdefault(key, []).append(setting)
    for program in programs:
        printed = by_source.get(f"{run_by_tool(host, program.command)} |", ())
        supplied = [*by_source.get(program.cache, ()), *printed]
        shared = {
            setting.name: setting
            for view, setting in (host.configured() if supplied else ())
            if _must_agree(setting.name) and not set(supplied).isdisjoint(with_its_macros(view, setting))
        }
        settings = list({(each.name, each.raw): each for each in (*shared.values(), *supplied)}.values())
        blame = [program.place] if program.place else []
        yield Problem(
            _describe(program, list(shared), list(dict.fromkeys(setting.name for setting in supplied))),
            blame=[*blame, *settings[:_MOST_ROWS]],
            context=[] if blame or settings else [Observed("source", f"{program.command} |")],
            knobs=[setting.name for setting in settings],
            # Nobody names a program by accident, and `lint` cannot see whether its output does harm.
            severity=Severity.INFO if host.basis is Basis.LINT else None,
            subject=program.written,
        )


def _describe(program: Program, shared: list[str], supplied: list[str]) -> str:
    if shared:
        opening = f"Hosts must agree on {listed(shared)}, which the program `{program.written}` decides."
    else:
        opening = f"The program `{program.written}` prints part of the configuration."
    if program.cache:
        effect = (
            "Its output is cached in a file and it runs only while that is absent, so hosts keep whatever it"
            " printed first, and nothing starts if it fails then."
        )
    else:
        effect = (
            "It runs again for every daemon, job and tool, so a running daemon and a new condor_submit can"
            " disagree though no file changed."
        )
    return f"{opening} {effect}" + (f" It supplies {listed(supplied)}." if supplied else "")


@config_check("config-unstable", lint=True)
def config_unstable(host: Host) -> Iterator[Problem]:
    for name in host.unstable:
        yield Problem(
            f"{name} had two values in two reads in a row, so each daemon, job and tool may get its own.",
            blame=[host.config[name]],
        )
    for view, setting in host.configured():
        if "$" not in setting.raw or not setting.is_site_written or not _is_shared_value(setting.name):
            continue
        for feeder in with_its_macros(view, setting):
            call = next((ref for ref in scan(feeder.raw) if ref.function in _CHANGING), None)
            if call and feeder.is_site_written:
                function = call.function
                if function == "ENV":  # Containers are configured so.
                    is_usual = host.basis is Basis.LINT or call.default is not None
                else:  # This is how hosts are spread over a tree of collectors.
                    is_usual = plain_name(setting.name) == "COLLECTOR_HOST"
                how = "the environment of each process" if function == "ENV" else "a new draw at each look-up"
                yield Problem(
                    f"Hosts must agree on {setting.name}, but ${function} makes it depend on {how}. Daemons"
                    " and tools on one host can see different values.",
                    blame=[Marked(feeder, f"${function}"), *([setting] if feeder != setting else [])],
                    severity=Severity.INFO if is_usual else None,
                )
                break


def _is_shared_value(name: str) -> bool:
    """Paths among the SEC_ knobs are each host's or user's own, and peers settle on the shorter of two times."""
    own = ("_FILE", "_DIRECTORY", "_DIR", "_DURATION", "_LEASE", "_TIMEOUT")
    return _must_agree(name) and not name.upper().endswith(own)


@check("config-cache-stale", needs=Evidence.FILE_FACTS)
def config_cache_stale(host: Host) -> Iterator[Result]:
    for program in programs_of_live(host):
        cache = host.files.get(program.cache or "")
        if program.cache is None or program.place is None:
            continue
        if cache is None:
            yield Unknown("the age of a cache file is unknown")
        elif cache.modified is not None:
            inputs = {path: host.files.get(path) for path in (program.executable, program.place.file)}
            newer = [path for path, fact in inputs.items() if fact and (fact.modified or 0) > cache.modified]
            if newer:
                yield Problem(
                    f"The cached output of `{program.written}` is older than {' and '.join(newer)}. HTCondor"
                    " never refreshes it, so the edit has no effect, even after a restart.",
                    blame=[program.place, Location(program.cache)],
                    subject=program.written,
                )
