"""Which knobs, and which parts of any text, look like secrets."""

from __future__ import annotations

import re
from functools import lru_cache

from condorlint.condor.knobs import knob
from condorlint.model.settings import plain_name

_ALWAYS = re.compile(r"PASS(WORD|WD|PHRASE|CODE)|SECRET(?!AR)|(^|_|DB|SQL|ADMIN)(PASS|PWD|PW)_?[0-9]*$")
# These words also name flags and expressions, so the value must look like a credential too.
_KEY_WORD = r"(TOKEN|(API|ACCESS|PRIVATE|LICEN[SC]E|AUTH|SIGNING|ENCRYPTION)_?KEY|CREDENTIALS?|WEBHOOK)"
_SOMETIMES = re.compile(rf"({_KEY_WORD}|(^|_)(KEY|AUTH|CREDS?|PAT))_?[0-9]*$")
# With more words after it, only a value that mixes letters and digits counts.
_WITHIN = re.compile(rf"({_KEY_WORD}|(^|_)(PASS|PWD|PW))_")
_MIXED = re.compile(r"(?=.*[0-9])(?=.*[A-Za-z])[^$,]{8,}")
_ABOUT_A_SECRET = re.compile(
    r"(FILE|DIR|DIRECTORY|PATH|(?<!WEBHOOK_)URL|USERS?|METHODS?|DOMAIN|HOSTS?|NAMES?|TIMEOUT|LIST|EXECUTABLE"
    r"|AUTHENTICATION|LENGTH|ENABLED?|REQUIRED|INTERVAL|LIFETIME|_AGE|_DAYS|_PORT|SERVER|ISSUER|AUDIENCE)$"
    r"|^(ALLOW|DENY|GROUP|JOB_TRANSFORM|SUBMIT_REQUIREMENT|SUBMIT_TEMPLATE|SYSTEM_PERIODIC)_"
    r"|^(STARTD|SCHEDD)_CRON_.*_(PERIOD|MODE|ARGS|ENV|CWD|PREFIX|KILL|RECONFIG|RERUN|LOAD|METRICS|CONDITION)$"
)
_CREDENTIAL = re.compile(r"\"?[^\s()/\\\"][^\s()]{5,}")
_NO_SECRET = re.compile(r"(true|false|yes|no|[01]|undefined|\"\"|(\$\([\w.]+\)[\s,:]*)*)", re.I)
# Narrow, since a key in base64 may also start with a slash.
_PATH = re.compile(r"\"?(/(etc|var|usr|opt|run|home|srv|mnt|tmp|root)/|[A-Za-z]:\\)\S*")

_PASSWORD = r"(?:pass(?:word|wd|phrase)|secret)"
_WORD = rf"(?:{_PASSWORD}|token|(?:api|access|secret)[-_]?key|(?<![a-z])(?:pass|pwd))"
_PLAIN = r"(?!true\b|false\b|\$|<redacted:)"
# The last group that matches is the secret.
EMBEDDED = re.compile(
    rf"""://[^\s/:@"']{{0,200}}:{_PLAIN}([^\s/"']{{1,1000}})@
    | (?<![\w-])(eyJ[\w-]{{8,}}\.[\w-]+\.[\w-]+)
    | (?<![\w-])((?:gh[pousr]_|github_pat_|glpat-|xox[abp]-|hvs\.)[\w-]{{16,}})
    | \bauthorization:\ *(?:bearer|basic|token)\ +{_PLAIN}([\w.~+/=-]+)
    | -(?:token|key):\ *{_PLAIN}([\w.~+/=-]{{8,}})
    | {_WORD}["']\ ?:\ ?["']{_PLAIN}([^"'\n]+)["']
    | {_PASSWORD}\ {{0,9}}(?:==|!=|=[?!]=)\ {{0,9}}"{_PLAIN}([^"\n]+)"
    | {_WORD}\ ?=(?![=?!])\ ?(?:"{_PLAIN}([^"\n]+)"|'{_PLAIN}([^'\n]+)'|{_PLAIN}([^\s"'&;(/\\][^\s"'&;]*))
    | (?<![\w-])--?(?:[a-z]{{1,20}}-)?{_WORD}\ +["']?{_PLAIN}([^\s"'/\\-][^\s"']*)
    | (?<![\w-])(?:-u|--user)\ +["']?[^\s:"']{{1,200}}:{_PLAIN}([^\s"']+)
    """,
    re.I | re.X,
)


@lru_cache(maxsize=16384)
def may_be_secret(name: str) -> bool:
    bare = plain_name(name)
    return any(words.search(bare) for words in (_ALWAYS, _SOMETIMES, _WITHIN)) and not _ABOUT_A_SECRET.search(
        bare
    )


def is_secret(name: str, value: str) -> bool:
    if not may_be_secret(name):
        return False
    bare, value = plain_name(name), value.strip()
    always = _ALWAYS.search(bare)
    if holds_no_secret(value) or _PATH.fullmatch(value):
        return False
    if not (always or _SOMETIMES.search(bare) or _MIXED.fullmatch(value)):
        return False
    # None of HTCondor's own knobs holds a secret itself.
    return bool(always or _CREDENTIAL.fullmatch(value)) and not is_condor_knob(bare)


def holds_no_secret(value: str) -> bool:
    """Empty, a flag, or only references to other macros."""
    return _NO_SECRET.fullmatch(value.strip()) is not None


def is_condor_knob(key: str) -> bool:
    facts = knob(key)
    return facts is not None and not facts.pattern
