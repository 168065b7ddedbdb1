"""What a user asks for, and the submit commands that say it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from condorlint.condor.job_ad import JobAd
from condorlint.condor.source.lines import LineReader
from condorlint.condor.source.macros import scan
from condorlint.model.errors import InputError
from condorlint.model.spelling import closest

UNIVERSES = {
    "vanilla": 5,
    "docker": 5,
    "container": 5,
    "scheduler": 7,
    "java": 10,
    "parallel": 11,
    "local": 12,
}
# Besides these, there are request_NAME for any resource, +Attribute and MY.Attribute.
_COMMANDS = """
    universe requirements rank priority machine_count run_as_owner
    request_cpus request_memory request_disk request_gpus require_gpus
    gpus_minimum_capability gpus_maximum_capability gpus_minimum_memory
    accounting_group accounting_group_user nice_user concurrency_limits concurrency_limits_expr
    should_transfer_files when_to_transfer_output transfer_input_files docker_image container_image
""".split()
_COMMAND = re.compile(r"([^\s=]+)\s*=\s*(.*)")
_ATTRIBUTE = re.compile(r"(?:\+|MY\.)([A-Za-z_]\w*)", re.ASCII | re.IGNORECASE)
_RESOURCE = re.compile(r"request_(?!(?:cpu|gpu|gpus?_memory)$)([a-z]\w+)", re.ASCII)


class RequestError(InputError):
    """A fault in the submit commands, whose lines count from 1."""

    def __init__(self, message: str, line: int) -> None:
        super().__init__(f"line {line} of the submit commands: {message}")
        self.line = line


@dataclass(frozen=True)
class JobRequest:
    # By lower-case command. None is empty.
    commands: Mapping[str, str] = field(default_factory=dict)
    # As +Name gives them: they win over the commands, and over condor_submit's configuration.
    attributes: JobAd = field(default_factory=JobAd)
    owner: str | None = None
    # Canonical clauses that condor_submit did not add to a real job, as for an attribute that came later.
    clauses_left_out: frozenset[str | None] = frozenset()


def parse_request(text: str, owner: str | None = None) -> JobRequest:
    """The request in some lines of a submit file, whose values only `submit` judges."""
    commands: dict[str, str] = {}
    attributes: dict[str, str] = {}
    for line in LineReader(text + "\n"):
        if line.text.lower() == "queue":
            continue
        match = _COMMAND.fullmatch(line.text)
        if not match:
            raise RequestError(f"{line.text!r} is not of the form command = value", line.first)
        name, value = match[1].lower(), match[2]
        if any(reference.kind in ("macro", "function") for reference in scan(value)):
            raise RequestError(f"the value of {name} uses a macro: write the value itself", line.first)
        if attribute := _ATTRIBUTE.fullmatch(match[1]):
            attributes[attribute[1]] = value or "undefined"
        elif name not in _COMMANDS and not _RESOURCE.fullmatch(name):
            near = closest(name, _COMMANDS, 0.8)
            hint = f"did you mean {near}?" if near else "give only the commands that bear on matching"
            raise RequestError(f"{match[1]} is not supported: {hint}", line.first)
        elif name == "universe" and value and value.lower() not in UNIVERSES:
            raise RequestError(
                f"universe {value} is not supported: use one of {', '.join(UNIVERSES)}", line.first
            )
        else:
            commands[name] = value
    return JobRequest({name: value for name, value in commands.items() if value}, JobAd.of(attributes), owner)
