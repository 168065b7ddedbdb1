"""Evaluates overlays on one host until HTCondor reads one just as it would read the changed files."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from condorlint.collect.fanout import Collector
from condorlint.collect.live.reply import Reply
from condorlint.collect.live.script import Probe
from condorlint.collect.live.system import read_system
from condorlint.collect.proposal.disk import Disk
from condorlint.collect.proposal.edited_text import cannot_add_programs, edited_knobs, new_lines
from condorlint.collect.proposal.file_facts import after_edits
from condorlint.collect.proposal.overlay import Overlay
from condorlint.collect.proposal.restoring import Restorer, take_traces
from condorlint.collect.proposal.scripts import overlay_script, survey_script
from condorlint.collect.proposal.unread_edits import doubt_about, interpreters, is_for_htcondor, is_named_by
from condorlint.condor.dump import VerboseDump, parse_sources
from condorlint.condor.secrets.redaction import Redactor
from condorlint.model.gaps import GapKind
from condorlint.model.host import Host
from condorlint.model.inventory import Target
from condorlint.model.plan import Edit, Forecast
from condorlint.model.settings import split_list
from condorlint.transport.base import Output

_GUESSED = (
    "HOSTNAME FULL_HOSTNAME LOCAL_CONFIG_DIR LOCAL_CONFIG_FILE LOCAL_CONFIG_DIR_EXCLUDE_REGEXP "
    "REQUIRE_LOCAL_CONFIG_FILE IPV4_ADDRESS IPV6_ADDRESS"
).split()
_MOST_ROUNDS = 30
# By host name, the overlays that are not known to be removed.
Leftovers = dict[str, tuple[Target, Probe]]


class CannotEvaluate(Exception):
    """The reason why the change cannot be evaluated."""


def _runs_a_program(host: Host) -> bool:
    # A configuration that does not load lists no programs, and may have failed in one.
    return not host.views or any(source.is_program for source in host.sources)


class Evaluation:
    """One host's change."""

    def __init__(self, collector: Collector, leftovers: Leftovers, live: Host, edits: Sequence[Edit]) -> None:
        self._collector, self._leftovers, self._live = collector, leftovers, live
        self._disk = Disk(edits, "windows" in (live.platform or "").lower(), collector.options)
        guesses = (live.config[knob] for knob in _GUESSED)
        self._values = {s.name.upper(): (s.expanded or "").strip() for s in guesses if not s.is_redacted}
        self._commands = {source.name.rstrip("| ") for source in live.sources if source.is_program}
        self._doubts: list[str] = []
        self._notes: list[str] = []
        self._used: list[Edit] = []

    def forecast(self, live: Host, future: Host) -> Forecast:
        disk = self._disk
        absent = [edit.dest for edit in self._used if edit.deletes and not disk.changes(edit)]
        edited = after_edits(live, future, disk, self._collector.options)
        changes_rights = any(edited.files[path] != fact for path, fact in future.files.items())
        changes_files = any(disk.changes(edit) for edit in disk.edits if edit in self._used)
        return Forecast(
            live,
            edited if changes_rights or changes_files else None,
            tuple(self._doubts),
            (*(f"{path} does not exist, so there is nothing to delete" for path in absent), *self._notes),
            frozenset(new_lines(self._disk, future)),
            edited_knobs(self._disk),
            frozenset(edit.dest for edit in self._used),
        )

    def evaluate(self, target: Target, probe: Probe) -> Host:
        disk = self._disk
        disk.wanted.update(source.name for source in self._live.sources if not source.is_program)
        if unsure := {edit.dest for edit in disk.given if edit.name_in_folder}:
            disk.located.update(unsure)
            self._survey(target, probe)
            disk.put_into_folders()
        disk.located.update(
            path for edit in disk.given for path in (edit.dest, disk.paths.dirname(edit.dest))
        )
        disk.wanted.update(split_list(self._values.get("LOCAL_CONFIG_DIR", "")))
        for _ in range(_MOST_ROUNDS):
            overlay = self._overlay(target, probe)
            self._leftovers[target.name] = target, probe
            output = self._collector.run(target, overlay_script(probe, overlay, [*interpreters(disk.edits)]))
            reply = Reply(output.stdout, probe.nonce, output.dialect)
            del self._leftovers[target.name]
            if self._agrees(overlay, take_traces(reply)):
                return self._host(target, probe, overlay, output, reply)
        raise CannotEvaluate("the list of config sources does not settle")

    def _overlay(self, target: Target, probe: Probe) -> Overlay:
        disk = self._disk
        while True:
            if disk.wanted or disk.located:
                self._survey(target, probe)
            if not disk.root or disk.root.endswith("|") or disk.root.upper() == "ONLY_ENV":
                raise CannotEvaluate("the host has no root config file; set root_config if it is elsewhere")
            overlay = Overlay(disk, self._values, self._runs_already, self._live.version)
            may_run_any = self._collector.options.run_programs
            if may_run_any or (
                not self._live.views and cannot_add_programs(disk, overlay.originals.values())
            ):
                overlay = Overlay(disk, self._values, lambda command: True, self._live.version)
            if not disk.wanted and not disk.located:
                return overlay

    def _survey(self, target: Target, probe: Probe) -> None:
        output = self._collector.run(target, survey_script(probe, self._disk))
        self._disk.learn(Reply(output.stdout, probe.nonce, output.dialect))

    def _runs_already(self, command: str) -> bool:
        # The live host's commands are known only with marks in place of their secrets.
        redacted = Redactor(self._collector.options.key, (), {}).text(f"{command} |").rstrip("| ")
        return command in self._commands or redacted in self._commands

    def _agrees(self, overlay: Overlay, traces: list[tuple[str, str]]) -> bool:
        """Whether the traces bear out the assumed values, which are corrected where they do not."""
        # What follows a wrong assumption is only a guess, and so names no program.
        seen: dict[str, str] = {}
        agrees = True
        for key, value in traces:
            if agrees and key in overlay.obstacles and value == overlay.assumed.get(key):
                raise CannotEvaluate(overlay.obstacles[key])
            if key in seen:
                if agrees and seen[key] != value:
                    raise CannotEvaluate(
                        "daemons would read different config files, which a plan cannot follow"
                    )
                continue
            seen[key] = value
            if agrees or not (value.endswith("|") or key in overlay.commands):
                self._values[key] = value
            agrees = agrees and value == overlay.assumed.get(key)
        return agrees

    def _host(self, target: Target, probe: Probe, overlay: Overlay, output: Output, reply: Reply) -> Host:
        folder, listing = reply.first("overlay"), reply.first("config")
        if folder is None or listing is None:
            said = " ".join(" ".join(frame.text for frame in reply.every("unwritable")).split())
            raise CannotEvaluate(f"no temporary folder could be made on the host: {said[:300]}")
        restorer = Restorer(overlay, folder.argument, self._disk.root)
        unread: list[Edit] = []
        if listing.status == 0:
            dumps = (VerboseDump(frame.text).sources for frame in reply.every("dump") if frame.status == 0)
            read = {*parse_sources(listing.text), *(source for sources in dumps for source in sources)}
            unread = self._not_read(overlay, restorer, read, folder.argument)
        restorer.restore(reply)
        host = self._collector.reader.read(target, replace(probe, live=False), output, reply)
        if host.failure or (not host.views and host.config_error is None):
            raise CannotEvaluate("; ".join(host.why_incomplete))
        self._used = [
            edit
            for edit in self._disk.given
            if not edit.is_incidental
            or edit in overlay.copied_edits.values()
            or is_for_htcondor(edit, self._disk, overlay, (self._live, host))
        ]
        for edit in (each for each in unread if each in self._used):
            if doubt := doubt_about(edit, self._disk, overlay, self._live, host):
                self._doubts.append(doubt)
            elif edit.content is not None and not is_named_by(host, edit, self._disk):
                self._notes.append(
                    f"no setting that condorlint knows names {edit.dest}, so it was not judged"
                )
        for gap in self._live.gaps:
            if gap.kind is GapKind.PROGRAM_NEEDS_RIGHTS and _runs_a_program(host):
                raise CannotEvaluate(gap.reason)
        return replace(
            host,
            basis=self._live.basis,
            system=read_system(reply, output, probe.options.key) if probe.live else None,
        )

    def _not_read(self, overlay: Overlay, restorer: Restorer, read: set[str], folder: str) -> list[Edit]:
        """The edits of files that are no configuration, by HTCondor's own list of what it read."""
        disk = self._disk
        for source in read:
            if folder not in source and not source.endswith("|") and (edit := disk.edit_of(source)):
                raise CannotEvaluate(
                    f"HTCondor reaches the live {edit.dest} in a way that a plan cannot redirect"
                )
        proved = {overlay.copied_edits.get(restorer.copy_named(source) or "") for source in read}
        read_now = {disk.edit_of(source.name) for source in self._live.sources if not source.is_program}
        return [edit for edit in disk.edits if edit not in (read_now if edit.deletes else proved)]
