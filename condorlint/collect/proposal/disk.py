"""A host's unredacted files as they are, and as the edits would leave them."""

from __future__ import annotations

import ntpath
import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from condorlint.collect.live.reply import Reply
from condorlint.collect.options import MAX_SOURCE_BYTES, CollectOptions
from condorlint.model.plan import Edit


@dataclass
class Entry:
    exists: bool = False
    is_folder: bool = False
    # Why its content is unknown.
    obstacle: str | None = None
    data: bytes = b""
    # A file that is no configuration may be a key, so only a keyed digest of it is fetched.
    is_fetched: bool = True
    digest: str = ""
    # Its own resolved name, then those of what it links to.
    names: tuple[str, ...] = ()
    members: set[str] = field(default_factory=set)


class Disk:
    def __init__(self, edits: Sequence[Edit], windows: bool, options: CollectOptions) -> None:
        self.given, self._options = edits, options
        self.root = ""
        # Paths that were asked for and have not been fetched.
        self.wanted: set[str] = set()
        # Paths of which only the names, the kind and a digest are wanted.
        self.located: set[str] = set()
        self.paths = ntpath if windows else posixpath
        self._entries: dict[str, Entry] = {"": Entry()}

    @property
    def edits(self) -> list[Edit]:
        """The edits that write, make or delete something."""
        return [edit for edit in self.given if not edit.keeps_content]

    def learn(self, reply: Reply) -> None:
        # A name that no script can carry, such as one with a line break, counts as missing.
        self._entries.update({path: Entry() for path in self.wanted})
        self.root = next((frame.argument for frame in reply.every("root")), "")
        members = {self.member(frame.argument, frame.text) for frame in reply.every("member")}
        for frame in reply.every("entry"):
            closed = "is not readable by this account" if frame.text[:1] in ("u", "h") else None
            self._entries[frame.argument] = Entry(frame.text != "m", frame.text.endswith("d"), closed)
        for path in self.located - self.wanted:
            entry = self._entries.setdefault(path, Entry())
            entry.is_fetched = path in members or not entry.exists
        self.wanted.clear()
        self.located.clear()
        for frame in reply.every("digest"):
            self._entries[frame.argument].digest = self._options.key.mark(frame.text[:64])
        for frame in reply.every("names"):
            self._entries[frame.argument].names = tuple(map(self.paths.normcase, frame.lines))
        for frame in reply.every("member"):
            self._entries[frame.argument].members.add(frame.text)
        for frame in reply.every("text"):
            entry = self._entries[frame.argument]
            entry.data = frame.text.encode("utf-8", "surrogateescape")
            if len(entry.data) > MAX_SOURCE_BYTES:
                entry.obstacle = "is too large to read"

    def live(self, path: str) -> Entry:
        """What is at the path now, which counts as missing until it has been fetched."""
        if path not in self._entries or not self._entries[path].is_fetched:
            self.wanted.add(path)
        return self._entries.get(path, Entry())

    def proposed(self, path: str) -> Entry:
        edit = self.edit_of(path)
        if edit is None:
            return self.live(path)
        # It is configuration, so its present text is wanted too.
        self.live(edit.dest)
        return Entry(not edit.deletes, edit.is_folder, data=edit.content or b"")

    def known(self, path: str) -> Entry:
        return self._entries.get(path, Entry())

    def edit_of(self, path: str) -> Edit | None:
        """The edit that the path leads to, which replaces a link at its destination and does not follow it."""
        by_name = {self._names(edit.dest)[0]: edit for edit in self.edits}
        return next((by_name[name] for name in self._names(path) if name in by_name), None)

    def is_at(self, edit: Edit, path: str) -> bool:
        return self._names(edit.dest)[0] in self._names(path)

    def is_within(self, path: str, folder: str) -> bool:
        """Whether the path is the folder, or lies below it."""
        return self.member(self._names(path)[0], "").startswith(self.member(self._names(folder)[-1], ""))

    def put_into_folders(self) -> None:
        """Give each file whose destination has proved to be a folder its place in it."""
        self.given = [
            replace(edit, dest=self.member(edit.dest, edit.name_in_folder), name_in_folder="")
            if edit.name_in_folder and self.known(edit.dest).is_folder
            else edit
            for edit in self.given
        ]

    def changes(self, edit: Edit) -> bool:
        """Whether the edit changes more than an owner or a mode."""
        now = self.known(edit.dest)
        if edit.content is None:
            return not now.is_folder if edit.is_folder else now.exists
        if not now.is_fetched:
            return now.digest != self._options.digest(edit.content)
        return not now.exists or now.is_folder or bool(now.obstacle) or now.data != edit.content

    def holds_edits(self, folder: str) -> bool:
        """Whether an edit puts something below the folder, which must then exist."""
        inside = self.member(self._names(folder)[-1], "")
        return any(not edit.deletes and self._names(edit.dest)[0].startswith(inside) for edit in self.edits)

    def members(self, folder: str) -> list[str]:
        return self.with_edits(folder, self.live(folder).members)

    def with_edits(self, folder: str, present: Iterable[str]) -> list[str]:
        """The names of the folder's files after the edits, in HTCondor's order."""
        names = {self.paths.normcase(name): name for name in present}
        for edit in self.edits:
            above, name = self.paths.split(edit.dest)
            if not edit.is_folder and self._names(above)[-1] == self._names(folder)[-1]:
                if edit.deletes:
                    names.pop(self.paths.normcase(name), None)
                else:
                    names.setdefault(self.paths.normcase(name), name)
        return sorted(names.values(), key=lambda name: name.encode("utf-8", "surrogateescape"))

    def member(self, folder: str, name: str) -> str:
        separator: str = self.paths.sep
        return folder.rstrip(separator) + separator + name

    def _names(self, path: str) -> tuple[str, ...]:
        if path not in self._entries:
            self.located.add(path)
        names = self.known(path).names or (self.paths.normcase(path),)
        return tuple(map(self.paths.normpath, names))
