"""The arguments of a site's program that may be a credential."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.condor.secrets.names import holds_no_secret, is_host_name, looks_like_credential
from condorlint.condor.secrets.spans import Span

_ARGUMENT = re.compile(r"""'([^']*)'|"([^"]*)"|([^\s|"']+)""")
_CONDOR_PROGRAM = re.compile(r"""\s*"?(\S*[/\\])?condor_\w+(\.exe)?\b""")
_PASSWORD_OPTIONS = ("-p", "-P", "-w")
_LONG_OPTION = re.compile(
    r"-p(ool|ort|ath|id|re|rint|ro|ack|ar|lat|eriod|ub|ol|er|ass|wd?$|lugin|ing|ush|ull|ost)[a-z-]*(=.*)?"
)
_PLAIN = re.compile(r"[0-9]{1,5}|.*(://|\$\(|<redacted).*|/.*|\w+=.*")
# Such as T2_US_Site, x86_64, python3 and 64GB.
_LABEL = re.compile(r"[A-Za-z0-9]+([_.:/-]([A-Za-z]+[0-9]{0,4}|[0-9]{1,4}))+|python3|[0-9]+[A-Za-z]{1,3}")
_SIGNS = re.compile(r"\w[!#%^&*+]")


def command_spans(command: str) -> Iterator[Span]:
    """Yield the possible credentials in a command line, which starts with its program."""
    program = _ARGUMENT.search(command)
    if program and not _CONDOR_PROGRAM.match(command):
        yield from argument_spans(command, program.end())


def argument_spans(text: str, start: int = 0) -> Iterator[Span]:
    previous = ""
    if text.startswith('"', start) and text.endswith('"') and start == 0:
        start += 1  # HTCondor's own quotes, around all the arguments
    for match in _ARGUMENT.finditer(text, start):
        group = match.lastindex or 0
        word, (begin, end) = match[group], match.span(group)
        if word.startswith("-"):
            attached = word[:2] in _PASSWORD_OPTIONS[:2] and not _LONG_OPTION.fullmatch(word)
            if attached and not _is_plain(word[2:]):
                yield begin + 2, end
        elif not _is_plain(word) and (previous in _PASSWORD_OPTIONS or _may_be_credential(word, previous)):
            yield begin, end
        previous = word


def _is_plain(word: str) -> bool:
    return bool(holds_no_secret(word) or _PLAIN.fullmatch(word) or is_host_name(word))


def _may_be_credential(word: str, previous: str) -> bool:
    """Whether the word looks like one, and is no simple word after a named option, as in `-sock collector2`."""
    is_named = previous.startswith("-") and len(previous) > 2
    if _LABEL.fullmatch(word) or (is_named and re.fullmatch(r"([a-z]+|[A-Z]+)[0-9]*", word)):
        return False
    return looks_like_credential(word, shortest=7) or bool(_SIGNS.search(word) and " " not in word)
