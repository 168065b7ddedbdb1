"""Everything that one release says about knobs, templates and attributes."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from . import table
from .reads import Read, reads, without_comments
from .trees import TABLE, Release

_SKIPPED = re.compile(
    r"condor_tests|unit_tests|/tests?/|/test_|_test\.|testdata|vendor/|contrib/|version-history|deprec"
)
_CODE = (".cpp", ".h", ".c", ".hpp")
_SCRIPT_READ = re.compile(
    r"""(?:param(?:\.get\(|\[)\s*["']|condor_config_val["']?,?\s+(?:-\w+\s+)*["']?)([A-Z][A-Z0-9]*_[A-Z0-9_]*[A-Z0-9])"""
    r"""(?![\w${%])"""
)
_SCRIPT_LITERAL = re.compile(r"""["']([A-Z][A-Z0-9]*_[A-Z0-9_]+)["']""")
_DOCUMENTED = re.compile(r":macro-def:`([A-Za-z]\w+)(?:\[[^`]*\])?`")
_OLD_DOCUMENTED = re.compile(r"^ ?``([A-Z][A-Z0-9_]+)``", re.M)
_DETECTED = re.compile(r'insert(?:_macro)?\s*\(\s*"(\w+)"[^;]*DetectedMacro')
_ATTRIBUTE = re.compile(r":classad-attribute-def:`([A-Za-z]\w*)`")
_HEADER_ATTRIBUTE = re.compile(r'#define\s+ATTR_\w+\s+"([A-Za-z_]\w*)"')
_DAEMON_OF_FOLDER = {
    "condor_collector.V6": "COLLECTOR",
    "condor_credd": "CREDD",
    "condor_dagman": "DAGMAN",
    "condor_gridmanager": "GRIDMANAGER",
    "condor_had": "HAD REPLICATION",
    "condor_job_router": "JOB_ROUTER",
    "condor_kbdd": "KBDD",
    "condor_master.V6": "MASTER",
    "condor_negotiator.V6": "NEGOTIATOR",
    "condor_schedd.V6": "SCHEDD",
    "condor_shadow.V6.1": "SHADOW",
    "condor_shared_port": "SHARED_PORT",
    "condor_startd.V6": "STARTD",
    "condor_starter.V6.1": "STARTER",
    "condor_submit.V6": "SUBMIT",
    "defrag": "DEFRAG",
    "gangliad": "GANGLIAD",
}
SHARED = "shared"


@dataclass
class Scan:
    """Every key is a name in upper case."""

    release: Release
    names: dict[str, str] = field(default_factory=dict)  # to the usual spelling
    quoted: set[str] = field(default_factory=set)  # in some literal, and so perhaps read through a variable
    entries: dict[str, dict[str, str]] = field(default_factory=dict)
    reads: dict[str, list[Read]] = field(default_factory=lambda: defaultdict(list))
    readers: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    detected: set[str] = field(default_factory=set)
    templates: dict[str, table.TemplateFacts] = field(default_factory=dict)
    attributes: dict[str, tuple[str, set[str]]] = field(default_factory=dict)

    @cached_property
    def _set_by_templates(self) -> set[str]:
        lasting = [facts for key, facts in self.templates.items() if not key.startswith("UPGRADE:")]
        return {name for facts in lasting for name in facts.sets}

    def has(self, key: str) -> bool:
        return key in self.names or key in self.quoted or key in self._set_by_templates

    def add(self, name: str) -> str:
        self.names.setdefault(name.upper(), name)
        return name.upper()


def _wanted(path: str) -> bool:
    if _SKIPPED.search(path) or not path.startswith(("src/", "docs/", "bindings/")):
        return False
    suffix = PurePosixPath(path).suffix
    return (
        suffix == ".rst" if path.startswith("docs/") else suffix in (*_CODE, ".py", ".sh", ".pl", ".in", "")
    )


def scan(release: Release) -> Scan:
    found = Scan(release)
    for path, text in release.files(_wanted):
        if path == TABLE:
            _table(found, text)
        elif path.endswith(".rst"):
            _manual(found, path, text)
        elif path.endswith(_CODE):
            _code(found, path, text)
        else:
            for name in _SCRIPT_READ.findall(text):
                found.readers[found.add(name)].add(SHARED)
            found.quoted.update(_SCRIPT_LITERAL.findall(text))
    return found


def _table(found: Scan, text: str) -> None:
    sections = table.sections(text)
    found.templates = table.templates(sections)
    for name, keys in sections.items():
        if not name.startswith("$"):
            key = found.add(name.rpartition(".")[2])
            if "." not in name:
                found.names[key], found.entries[key] = name, keys
            found.quoted |= table.references(keys.get("default", "") + keys.get("win32_default", ""))


def _manual(found: Scan, path: str, text: str) -> None:
    for name in _DOCUMENTED.findall(text):
        found.add(name)
    if path.endswith("configuration-macros.rst"):
        found.quoted.update(_OLD_DOCUMENTED.findall(text))
    if "classad-attributes/" in path:
        page = PurePosixPath(path).name.partition("-")[0]
        for name in _ATTRIBUTE.findall(text):
            ads = found.attributes.setdefault(name.upper(), (name, set()))[1]
            ads.add(page if page in ("job", "machine") else "daemon")


def _code(found: Scan, path: str, text: str) -> None:
    if path.endswith("condor_attributes.h"):
        for name in _HEADER_ATTRIBUTE.findall(text):
            found.attributes.setdefault(name.upper(), (name, set()))
    if "param" in text:
        text = without_comments(text)
        for read in reads(text):
            found.reads[found.add(read.name)].append(read)
        found.detected.update(found.add(name) for name in _DETECTED.findall(text))
    daemons = _DAEMON_OF_FOLDER.get(path.split("/")[1], SHARED).split()
    for literal in set(re.findall(r'"([A-Za-z]\w+)"', text)):
        if literal.isupper() or literal.upper() in found.reads:
            found.quoted.add(literal.upper())
            found.readers[literal.upper()].update(daemons)
