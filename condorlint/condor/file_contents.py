"""What a script's first line and a certificate say."""

from __future__ import annotations

import base64
import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from condorlint.model.facts import FileFact

# Where `#!/usr/bin/env NAME` finds its interpreter, with the PATH of a service.
USUAL_PROGRAM_FOLDERS = ("/usr/local/bin", "/usr/bin", "/bin")
_TEXT = re.compile(rb"#!|\xef\xbb\xbf|[ -~\s]*$")
# The probes send no more of one file.
MOST_CERTIFICATES = 5


class _Certificate(NamedTuple):
    subject: str
    issuer: str
    expires: int


def first_line(program: bytes) -> str | None:
    """The first line of a program that is text, as the `sh` probe tells text from a binary."""
    line = program.partition(b"\n")[0]
    return line.decode("utf-8", "surrogateescape") if _TEXT.match(line) else None


def interpreter_paths(interpreter: str) -> list[str]:
    if "/" in interpreter:
        return [interpreter]
    return [f"{folder}/{interpreter}" for folder in USUAL_PROGRAM_FOLDERS]


def with_interpreter(fact: FileFact, first_line: str) -> FileFact:
    """The facts of a program whose text starts with this line."""
    words = first_line[2:].split() if first_line.startswith("#!") else []
    if not words:
        return replace(fact, interpreter="", has_carriage_return=False)
    if posixpath.basename(words[0]) == "env" and words[1:] and not words[1].startswith("-"):
        words = words[1:]
    # Some interpreters, such as Perl, pass over it after an option. No shell does.
    is_broken = first_line.endswith("\r") and (len(words) == 1 or words[0].endswith("sh"))
    return replace(fact, interpreter=words[0], has_carriage_return=is_broken)


def with_certificates(fact: FileFact, encoded: Sequence[str]) -> FileFact:
    """The facts of a file that starts with the certificates that have these base64 texts."""
    read = [_certificate(each) for each in encoded[:MOST_CERTIFICATES] if each]
    names = tuple((each.subject, each.issuer) for each in read if each) if all(read) else ()
    return replace(fact, expires=read[0].expires if read and read[0] else None, certificates=names)


@lru_cache(maxsize=256)
def _certificate(encoded: str) -> _Certificate | None:
    from cryptography import x509  # Slow to import, and most runs meet no certificate.

    try:
        certificate = x509.load_der_x509_certificate(base64.b64decode(encoded))
        subject, issuer = certificate.subject.rfc4514_string(), certificate.issuer.rfc4514_string()
    except (ValueError, x509.InvalidVersion):
        return None
    return _Certificate(subject, issuer, int(certificate.not_valid_after_utc.timestamp()))
