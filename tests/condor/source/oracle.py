"""One config file, as the real condor_config_val reads it and as condorlint does."""

import re
import subprocess

from condorlint.condor.source import parse
from condorlint.condor.source.reader import Missing, Reader
from tests.condor.source.corpus import INCLUDED
from tests.rig.tools import condor_bin

_RECORD = re.compile(r"^([^\s#=]+) (?:= ([^\n]*)|@=end((?:\n   [^\n]*)*)\n@end)$", re.MULTILINE | re.ASCII)
_PER_CALL = ("PID", "PPID")


def decode(data):
    return data.decode("utf-8", "surrogateescape")


class Oracle:
    def __init__(self, version, folder):
        self.version = tuple(map(int, version.split(".")))
        self._program = condor_bin(version) / "condor_config_val"
        self._folder = folder
        self._templates = {}
        for name, data in INCLUDED.items():
            (folder / name).write_bytes(data)
        self._defaults = self.real_values(b"")

    def run(self, data, *arguments):
        path = self._folder / "root.conf"
        path.write_bytes(data)
        environment = {"CONDOR_CONFIG": str(path)}
        command = [self._program, *arguments]
        return subprocess.run(command, env=environment, cwd=self._folder, capture_output=True, timeout=60)

    def real_values(self, data):
        """The raw values by upper-cased name, or None if HTCondor refuses the file."""
        done = self.run(data, "-dump")
        if done.returncode:
            return None
        return {
            name.upper(): block[4:].replace("\n   ", "\n") if block else line
            for name, line, block in _RECORD.findall(decode(done.stdout))
            if name not in _PER_CALL
        }

    def _template(self, category, name):
        key = f"{category}:{name}".upper()
        if key not in self._templates:
            heading, _, body = decode(self.run(b"", "use", key).stdout).partition("\n")
            self._templates[key] = body if heading.startswith("use ") else None
        if self._templates[key] is None:
            raise Missing
        return self._templates[key]

    def _include(self, target, parent):
        path = self._folder / target
        if not path.is_file():
            raise Missing
        return target, parse(decode(path.read_bytes()), self.version)

    def reading(self, data):
        return Reader(
            version=self.version,
            default=lambda name: self._defaults.get(f"TOOL.{name}", self._defaults.get(name, "")),
            include=self._include,
            template=self._template,
        ).read_all([("root.conf", parse(decode(data), self.version))])

    def changes(self, values):
        """What differs from the defaults, as a dump shows it: TOOL.X hides X, and a last newline is lost."""
        shown = {name: self._respell(name, raw.removesuffix("\n")) for name, raw in values.items()}
        return {
            name: raw
            for name, raw in shown.items()
            if f"TOOL.{name}" not in shown and raw != self._defaults.get(name)
        }

    def _respell(self, name, raw):
        """A boolean that equals the default takes the default's letter case."""
        default = self._defaults.get(name.rpartition(".")[2], "")
        return default if raw.lower() == default.lower() in ("true", "false") else raw

    def both(self, data):
        """Ours and HTCondor's: the values that the file changes, or None where it is refused."""
        reading, real = self.reading(data), self.real_values(data)
        ours = None if reading.failures else self.changes(reading.raw)
        return ours, None if real is None else self.changes(real)
