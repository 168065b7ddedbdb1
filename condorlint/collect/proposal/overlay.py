"""The files of an overlay: a copy of each source, and a root file that includes them in HTCondor's order."""

# Where that order depends on a macro, the overlay assumes a value and has HTCondor print the real one as a
# warning. It is faithful once they all agree. Until then it reads and runs only what it has assumed.

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping

from condorlint.collect.proposal.disk import Disk
from condorlint.condor.source import Include, parse
from condorlint.model.host import Version
from condorlint.model.plan import Edit
from condorlint.model.settings import split_list

ORDER_KNOBS = ("LOCAL_CONFIG_DIR", "LOCAL_CONFIG_FILE")
FIRST_TRACE = "start"
TRACE = re.compile(r'^[^\n]*Warning "[^\n]*: condorlint-trace (\S+) \[(.*?)\]condorlint-end\n?', re.M | re.S)
# What a trace reports is filed by a name for the moment, then a slash and the knob; a first guess by the knob alone.
Values = Mapping[str, str]

_FOLDER = "$ENV(CONDORLINT_OVERLAY)"
_NAMES = ("HOSTNAME", "FULL_HOSTNAME")
_ADDRESSES = ("IPV4_ADDRESS", "IPV6_ADDRESS")
# Each level takes two of HTCondor's twenty.
_DEEPEST = 8
_MOST_LOCAL_FILES = 200


class Overlay:
    def __init__(
        self, disk: Disk, values: Values, may_run: Callable[[str], bool], version: Version | None
    ) -> None:
        self.files: dict[str, bytes] = {}
        # By the name of a file in the overlay, the source that it stands for.
        self.real: dict[str, str] = {}
        self.originals: dict[str, bytes] = {}
        self.copied_edits: dict[str, Edit] = {}
        self.assumed: dict[str, str | None] = {}
        # The keys whose value is a command line.
        self.commands: set[str] = set()
        # The command lines of the programs that print configuration.
        self.programs: set[str] = set()
        # By key: why the overlay is not faithful, should HTCondor get there.
        self.obstacles: dict[str, str] = {}
        # Folders that HTCondor lists, each with the pattern of the names that it skips.
        self.folders: dict[str, str] = {}
        # The sources that no file includes, each with whether it is in a folder.
        self.top_level: dict[str, bool] = {}
        self._disk, self._values, self._may_run, self._version = disk, values, may_run, version
        self._lines: list[str] = []
        self._ended = False
        self._build()

    def final(self, knob: str) -> str:
        return self.assumed.get(f"final/{knob}") or ""

    @property
    def program_words(self) -> set[str]:
        return {word.strip("\"'") for command in self.programs for word in command.split()}

    def real_paths(self) -> list[str]:
        files = [path for path in self.real.values() if not path.endswith("|")]
        return list(dict.fromkeys((*files, *map(self._disk.paths.dirname, files))))

    def _build(self) -> None:
        root = self._disk.root
        self._lines.append(_trace(FIRST_TRACE, ""))
        self.assumed[FIRST_TRACE] = ""
        # Old releases do not define it.
        config_root = self._disk.paths.dirname(root) or "."
        self._lines += ["if defined CONFIG_ROOT", f"CONFIG_ROOT = {config_root}", "endif"]
        self._read("root", root, required=True)
        # HTCondor sets the host's names only after the root file, so a second root file asks it for them.
        self._write("names", [*self._lines, *_masks(f"{_FOLDER}/tell")])
        self._write("tell", [*(_trace(f"names/{name}", f"$({name})") for name in _NAMES), "error : done"])
        self._lines += (f"{name} = {self._assume('names', name)}" for name in _NAMES)
        folders = self._ask("first", "LOCAL_CONFIG_DIR")
        self._read_folders("first", folders)
        self._read_local_files()
        if (later := self._ask("second", "LOCAL_CONFIG_DIR")) != folders:
            self._read_folders("second", later)
        for knob in ORDER_KNOBS:
            self._ask("final", knob)
        # HTCondor keeps an address that it found after the root file, even if later files turn its protocol off.
        self._lines += (f"{name} = {self._values[name]}" for name in _ADDRESSES if self._values.get(name))
        if not self._ended:
            self._lines += _masks("$(CONDORLINT_LOCAL_CONFIG_FILE)")
        self._write("main", self._lines)

    def _read_folders(self, moment: str, folders: str) -> None:
        required = self._is_required(moment)
        for number, folder in enumerate(split_list(folders)):
            step = f"{moment}.{number}"
            excluded = self.folders[folder] = self._ask(step, "LOCAL_CONFIG_DIR_EXCLUDE_REGEXP")
            if obstacle := self._disk.live(folder).obstacle:
                self.obstacles[f"{step}/LOCAL_CONFIG_DIR_EXCLUDE_REGEXP"] = f"{folder} {obstacle}"
            try:
                names = [name for name in self._disk.members(folder) if not is_excluded(name, excluded)]
            except re.error as error:
                reason = f"LOCAL_CONFIG_DIR_EXCLUDE_REGEXP is not a pattern that condorlint can use: {error}"
                self.obstacles[f"{step}/LOCAL_CONFIG_DIR_EXCLUDE_REGEXP"] = reason
                continue
            for name in names:
                self._read(step, self._disk.member(folder, name), required)

    def _read_local_files(self) -> None:
        # A local file that changes the list puts the new list, less what was read, in place of the rest.
        required = self._is_required("local")
        listed = self._ask("local.0", "LOCAL_CONFIG_FILE")
        pending, done = _local_sources(listed), list[str]()
        while pending and len(done) < _MOST_LOCAL_FILES:
            done.append(pending.pop(0))
            self._read(f"local.{len(done)}", done[-1], required)
            now = self._ask(f"local.{len(done)}", "LOCAL_CONFIG_FILE")
            if now and now != listed:
                listed, pending = now, [source for source in _local_sources(now) if source not in done]
        if pending:
            self.obstacles[f"local.{len(done)}/LOCAL_CONFIG_FILE"] = "there are too many local config files"

    def _is_required(self, moment: str) -> bool:
        return not self._ask(moment, "REQUIRE_LOCAL_CONFIG_FILE").lower().startswith(("f", "0"))

    def _assume(self, moment: str, knob: str) -> str:
        key = f"{moment}/{knob}"
        value = self.assumed[key] = self._values.get(key, self._values.get(knob, ""))
        return value

    def _ask(self, moment: str, knob: str) -> str:
        if self._ended:
            return ""
        self._lines.append(_trace(f"{moment}/{knob}", f"$({knob})"))
        return self._assume(moment, knob)

    def _read(self, moment: str, source: str, required: bool) -> None:
        if self._ended:
            return
        key, start = _key(moment, source), len(self._lines)
        self.top_level |= dict.fromkeys((f"f{key}", f"c{key}"), moment.startswith(("first", "second")))
        if source.endswith("|"):
            # Only with `into` does a failing program stop HTCondor, as it does here.
            self._lines += self._program(key, source, "LOCAL_CONFIG_FILE", shown_as=source)
        elif self._disk.proposed(source).exists or not required:
            self._lines += self._file(key, source, optional=True, depth=0)
        elif moment == "root":
            self.obstacles[key] = f"there would be no root config file at {source}"
        else:
            self.real[f"m{key}"] = source
            self._lines += ["REQUIRE_LOCAL_CONFIG_FILE = true", *_masks(f"{_FOLDER}/m{key}")]
            self._ended = True
        if key in self.obstacles:
            self._lines.insert(start, _trace(key, ""))
            self.assumed[key] = ""

    def _file(self, key: str, path: str, optional: bool, depth: int) -> Iterator[str]:
        entry, name = self._disk.proposed(path), f"f{key}"
        if entry.obstacle or entry.is_folder or depth > _DEEPEST:
            what = "is a folder" if entry.is_folder else "is included too deeply to follow"
            self.obstacles[key] = f"{path} {entry.obstacle or what}"
            return
        self.real[name] = path
        if entry.exists:
            self.files[name] = self._redirected(key, path, entry.data, depth)
            self.originals[name] = entry.data
            if edit := self._disk.edit_of(path):
                self.copied_edits[name] = edit
        yield f"include {'ifexist ' if optional else ''}: {_FOLDER}/{name}"

    def _program(self, key: str, command: str, place: str, shown_as: str | None) -> Iterator[str]:
        command = command.rstrip("| ")
        self.programs.add(command)
        if not self._may_run(command) or "\n" in command:
            # Its arguments may hold a secret.
            program = next(iter(command.split()), "")
            self.obstacles[key] = f"{place} would run the program {program}; allow that with --run-programs"
        elif shown_as is None:
            yield f"include command : {command}"
        else:
            self.real[f"c{key}"] = shown_as
            yield f"include command into {_FOLDER}/c{key} : {command}"

    def _redirected(self, key: str, path: str, data: bytes, depth: int) -> bytes:
        """The same bytes, except that each include line leads to a file of ours."""
        if b"include" not in data.lower():
            return data
        text = data.decode("utf-8", "surrogateescape")
        document = parse(text, self._version)
        if any(error.kind in ("too-large", "too-deep") for error in document.errors):
            self.obstacles[key] = f"{path} is too large or too deeply nested to follow its includes"
            return b""
        lines = text.split("\n")
        for include in document.statements:
            if isinstance(include, Include) and not lines[include.line - 1].startswith("\ufeff"):
                site = _key(key, str(include.line))
                self._write(f"s{site}", list(self._include(site, f"{path}:{include.line}", include, depth)))
                blanks = [""] * (include.last_line - include.line)
                lines[include.line - 1 : include.last_line] = [*blanks, f"include : {_FOLDER}/s{site}"]
        return "\n".join(lines).encode("utf-8", "surrogateescape")

    def _include(self, key: str, place: str, include: Include, depth: int) -> Iterator[str]:
        cache = None
        if include.command:
            self.commands.add(key)
        if include.into is not None:
            yield _trace(f"{key}/into", include.into)
            cache = self._target(f"{key}/into", include.into, guess=True)
        yield _trace(key, include.target)
        # A program waits until HTCondor is known to reach it, and a guess must not follow a cycle.
        target = self._target(key, include.target, guess=not include.command and depth < 2)
        if cache is not None and self._disk.proposed(cache).exists:
            yield from self._file(key, cache, include.ifexist, depth + 1)
        elif target is None or (include.into is not None and cache is None):
            return
        elif include.command or target.endswith("|"):
            yield from self._program(key, target, place, cache)
        else:
            yield from self._file(key, target, include.ifexist, depth + 1)

    def _target(self, key: str, raw: str, guess: bool) -> str | None:
        value = self.assumed[key] = self._values.get(key, raw.strip() if guess and "$" not in raw else None)
        return value

    def _write(self, name: str, lines: list[str]) -> None:
        self.files[name] = "".join(f"{line}\n" for line in lines).encode("utf-8", "surrogateescape")


def is_excluded(name: str, pattern: str) -> bool:
    return bool(pattern and re.search(pattern, name))


def _trace(key: str, text: str) -> str:
    return f"warning : condorlint-trace {key} [{text}]condorlint-end"


def _masks(local_file: str) -> list[str]:
    """The settings that keep HTCondor from reading more, until the environment restores the site's values."""
    return [
        "$(LOCALNAME).LOCAL_CONFIG_DIR = $(CONDORLINT_LOCAL_CONFIG_DIR)",
        f"$(LOCALNAME).LOCAL_CONFIG_FILE = {local_file}",
    ]


def _local_sources(value: str) -> list[str]:
    return [value] if value.endswith("|") else split_list(value)


def _key(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode("utf-8", "surrogateescape")).hexdigest()[:12]
