"""Which knobs, and which parts of any text, look like secrets."""

from __future__ import annotations

import re
from functools import lru_cache

from condorlint.condor.knobs import knob

_ALWAYS = re.compile(r"PASS(WORD|WD|PHRASE)|SECRET|(^|_)(PASS|PWD|PW)[0-9]*$")
# These words also name flags and expressions, so the value must look like a credential too.
_SOMETIMES = re.compile(r"(TOKEN|(^|_|API|ACCESS|PRIVATE|LICENSE|AUTH)KEY|CREDENTIALS?|(^|_)AUTH)[0-9]*$")
_ABOUT_A_SECRET = re.compile(
    r"(FILE|DIR|DIRECTORY|PATH|URL|USERS?|METHODS?|DOMAIN|HOSTS?|NAMES?|TIMEOUT|LIST|EXECUTABLE|AUTHENTICATION)$"
    r"|^(ALLOW|DENY|JOB_TRANSFORM|SUBMIT_REQUIREMENT|SUBMIT_TEMPLATE|(STARTD|SCHEDD)_CRON|SYSTEM_PERIODIC)_"
)
_CREDENTIAL = re.compile(r"\"?[^\s()/\\\"][^\s()]{5,}")
_NO_SECRET = re.compile(r"(true|false|undefined|\"\"|(\$\([\w.]+\)[\s,:]*)*)", re.I)

_WORD = r"(?:pass(?:word|wd|phrase)|secret|token|(?:api|access|secret)[-_]?key)"
_PLAIN = r"(?!true\b|false\b|\$|<redacted:)"
# The last group that matches is the secret.
EMBEDDED = re.compile(
    rf"""://[^\s/:@"']{{0,200}}:{_PLAIN}([^\s/"']{{1,1000}})@
    | \b(eyJ[\w-]{{8,}}\.[\w-]+\.[\w-]+)
    | \bauthorization:\ *(?:bearer|basic|token)\ +{_PLAIN}([\w.~+/=-]+)
    | {_WORD}\ ?=(?![=?!])\ ?(?:"{_PLAIN}([^"\n]+)"|'{_PLAIN}([^'\n]+)'|{_PLAIN}([^\s"'&;(/\\][^\s"'&;]*))
    | (?<![\w-])--?(?:[a-z]{{1,20}}-)?{_WORD}\ +["']?{_PLAIN}([^\s"'/\\-][^\s"']*)
    | (?<![\w-])(?:-u|--user)\ +["']?[^\s:"']{{1,200}}:{_PLAIN}([^\s"']+)
    """,
    re.I | re.X,
)


@lru_cache(maxsize=16384)
def is_secret(name: str, value: str) -> bool:
    bare = name.upper().rpartition(".")[2]
    value = value.strip()
    always = _ALWAYS.search(bare)
    if not (always or _SOMETIMES.search(bare)) or _ABOUT_A_SECRET.search(bare) or holds_no_secret(value):
        return False
    # None of HTCondor's own knobs holds a secret itself.
    return bool(always or _CREDENTIAL.fullmatch(value)) and not is_condor_knob(bare)


def holds_no_secret(value: str) -> bool:
    """Empty, a flag, or only references to other macros."""
    return _NO_SECRET.fullmatch(value.strip()) is not None


def is_condor_knob(key: str) -> bool:
    facts = knob(key)
    return facts is not None and not facts.pattern
