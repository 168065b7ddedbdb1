"""Hosts that condor_config_val has evaluated, kept between tests and between runs."""

import gzip
import hashlib
import io
import json
import pickle
import shutil
from functools import cache
from pathlib import Path

import condorlint
from condorlint.files.atomic import write_atomically
from condorlint.files.packaged import rules_folder

_COLLECTING_CODE = ("collect", "condor", "files", "model", "transport/local.py", "transport/posix.py")


class TreeCache:
    """A host is found again when its tree, its tool and the collecting code are the same."""

    # tests/conftest.py sets this to a part of pytest's cache folder. Without it nothing is kept.
    root = None

    def __init__(self, folder):
        """`folder` holds the test's trees, and may be another in each test."""
        self._folder = str(folder)

    def get(self, tree):
        if self.root is None or not self._file(tree).exists():
            return None
        return _Reader(io.BytesIO(gzip.decompress(self._file(tree).read_bytes())), self._folder).load()

    def put(self, tree, host):
        if self.root is not None and host.failure is None:
            buffer = io.BytesIO()
            _Writer(buffer, self._folder).dump(host)
            write_atomically(self._file(tree), gzip.compress(buffer.getvalue(), compresslevel=1))

    def _file(self, tree):
        text = json.dumps(tree, sort_keys=True).replace(self._folder, "")
        return _folder_of_this_code(self.root) / hashlib.sha256(text.encode()).hexdigest()


class _Writer(pickle.Pickler):
    """Stores a text that names the folder as the pieces around that name."""

    def __init__(self, file, folder):
        super().__init__(file)
        self._folder = folder

    def persistent_id(self, value):
        return value.split(self._folder) if type(value) is str and self._folder in value else None


class _Reader(pickle.Unpickler):
    def __init__(self, file, folder):
        super().__init__(file)
        self._folder = folder

    def persistent_load(self, pieces):
        return self._folder.join(pieces)


@cache
def _folder_of_this_code(root):
    """The folders of other versions of the code are deleted."""
    package = Path(condorlint.__file__).parent
    parts = (rules_folder() / "facts", *(package / name for name in _COLLECTING_CODE))
    digest = hashlib.sha256()
    for path in sorted(path for part in parts for path in (part, *part.rglob("*"))):
        if path.is_file() and path.suffix != ".pyc":
            digest.update(path.read_bytes())
    folder = root / digest.hexdigest()[:16]
    for other in set(root.iterdir()) - {folder}:
        shutil.rmtree(other, ignore_errors=True)
    folder.mkdir(exist_ok=True)
    return folder
