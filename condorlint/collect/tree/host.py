"""`files` hosts: a config tree that the controller's own condor_config_val evaluates under the host's name."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from condorlint.collect.live.host_reader import unread_host
from condorlint.collect.live.script import Probe
from condorlint.collect.options import CollectOptions
from condorlint.collect.tree.own_includes import as_written, linked_copy, with_own_includes
from condorlint.collect.tree.programs import scan_tree
from condorlint.collect.tree.wrapper import given_values, is_network_stand_in, wrapper_text
from condorlint.condor.secrets.redaction import Redactor
from condorlint.model.facts import Source
from condorlint.model.gaps import Gap, GapKind
from condorlint.model.host import Basis, Host
from condorlint.model.inventory import Target
from condorlint.model.settings import DETECTED, Config, Layer, Setting

# HTCondor splits lists of paths at spaces and commas, and takes a bar for a command.
_UNFIT_FOR_CONFIG = re.compile(r"[\s,|$]")


def read_tree(target: Target, options: CollectOptions, run: Callable[[Target, Probe], Host]) -> Host:
    root = Path(target.root_config or "")
    if not root.is_file():
        return unread_host(target, f"root_config {root} is not a file")
    if re.search(r"[|$\n]", root.name + target.name):
        return unread_host(target, f"HTCondor cannot include a file named {root.name!r}")
    # The probe works in the root's folder, so "." serves where its path would be misread.
    folder = "." if _UNFIT_FOR_CONFIG.search(str(root.parent)) else str(root.parent)
    given = given_values(target, folder)
    scan = scan_tree(str(root), {name.upper(): value for name, value in given.items()})
    if scan.risk and not options.run_programs:
        reason = f"the configuration was not evaluated: {scan.risk}; --run-programs allows that"
        gap = Gap(GapKind.CONFIG_NOT_EVALUATED, reason)
        host = replace(
            unread_host(target, ""), failure=None, gaps=(gap,), sources=_sources(scan.texts, options)
        )
    else:
        with tempfile.TemporaryDirectory(prefix="condorlint-") as scratch:
            work = root.parent
            if edited := with_own_includes(root.parent, scan.texts):
                work = linked_copy(root.parent, scan.texts, edited, Path(scratch) / "tree")
                given = given_values(target, ".")
            wrapper = Path(scratch) / "condor_config"
            wrapper.write_text(
                wrapper_text(root, given, scan.texts), encoding="utf-8", errors="surrogateescape"
            )
            probe = Probe(options, target.condor_bin, str(wrapper), str(work), live=False)
            host = _without(str(wrapper), root.parent, run(replace(target, os=None, become=False), probe))
        host = as_written(host)
        if host.config_error:
            host = replace(host, sources=_with_naming_files(host, scan.texts, options))
    return replace(host, os=target.os or "linux", basis=Basis.FILES)


def _sources(texts: Mapping[str, str], options: CollectOptions) -> tuple[Source, ...]:
    redactor = Redactor(options.key, (), texts)
    return tuple(redactor.source(name, text) for name, text in texts.items())


def _with_naming_files(host: Host, texts: Mapping[str, str], options: CollectOptions) -> tuple[Source, ...]:
    """The sources, with any whose lines may have led to the one file that HTCondor's error names."""
    # When it refuses a knob's value, it names no file at all.
    unplaced = host.config_error is not None and host.config_error.file is None
    naming = (
        each for each in _sources(texts, options) if unplaced or "LOCAL_CONFIG_" in (each.text or "").upper()
    )
    return tuple({source.name: source for source in (*naming, *host.sources)}.values())


def _without(wrapper: str, folder: Path, host: Host) -> Host:
    """The host without the wrapper as a source, and with the wrapper's settings as detected values."""

    def full(path: str) -> str:
        return f"{folder}/{path[2:]}" if path.startswith("./") and not path.endswith("|") else path

    def moved(setting: Setting) -> Setting:
        source = setting.origin.source
        if source == wrapper:
            return setting._replace(origin=DETECTED)
        if full(source) == source:
            return setting
        return setting._replace(origin=setting.origin._replace(source=full(source)))

    def relabelled(layer: Layer) -> Layer:
        return {
            key: None if setting is None else moved(setting)
            for key, setting in layer.items()
            if not (is_network_stand_in(key) and (setting is None or setting.origin.source == wrapper))
        }

    own = relabelled(host.config.own)
    error = host.config_error
    files = {
        path: fact for path, fact in host.files.items() if not path.startswith(str(Path(wrapper).parent))
    }
    return replace(
        host,
        sources=tuple(replace(each, name=full(each.name)) for each in host.sources if each.name != wrapper),
        config_error=error and replace(error, file=error.file and full(error.file)),
        files=files | {full(path): fact for path, fact in files.items()},
        views={
            name: Config(view.defaults, own, relabelled(view.overrides), view.subsystem, view.local_name)
            for name, view in host.views.items()
        },
    )
