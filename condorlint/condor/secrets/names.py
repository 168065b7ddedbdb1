"""Which names say that their value is a secret, and which values are plainly none."""

from __future__ import annotations

import re
from enum import Enum
from functools import lru_cache

from condorlint.condor.knobs import knob
from condorlint.model.secrets import MARK


class Secrecy(Enum):
    NONE = "none"
    # The name has other uses too, so the value must look like a credential.
    POSSIBLE = "possible"
    CERTAIN = "certain"


# The patterns for names see them as UPPER_CASE_WORDS.
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_VARIANT = re.compile(r"(_(PROD|PRODUCTION|DEV|TEST|OLD|NEW|RO|RW|B|BASE|HEX|VALUE|DATA|STRING|PEM|JSON))+$")
_CERTAIN = re.compile(
    r"PASS_?(WORD|WD|PHRASE|CODE)|SECRET(?!AR)|WEB_?HOOK"
    r"|(TOKENS?|CREDENTIALS?|(API|ACCESS|ACCOUNT|APP|AUTH|PRIV|PRIVATE|LICEN[SC]E|MASTER|SIGNING|SSH)_?KEYS?)$"
    r"|(^|_|DB|PG|SQL|SSH|ADMIN|USER|ROOT|BIND|STORE|KEY|SMTP)(PASS|PWD|PW)$"
    r"|(DB|SQL|LDAP|SMTP|ADMIN|ROOT|BIND)_?(PASS|PWD|PW)_"
    r"|(^|_)(AUTHORIZATION|BEARER|COOKIE|CREDS?|JWT|PSK)$|_(KEY|PAT|SALT)$"
    r"|(^|_)PIN(_?CODE)?$|PASSKEY$|OTP_?SEED$|SNMP\w*COMMUNITY$"
)
_POSSIBLE = re.compile(
    r"TOKEN|CREDENTIAL|KEYS?(_|$)|(^|_)(PASS|PWD|PW|PAT|AUTH|CREDS?|SALT|SIG|SIGNATURE|HMAC|SAS|SESSION)(_|$)"
)
_OTHER_USE = re.compile(
    r"^(HAS|IS|USE|WANTS?|NEEDS?|REQUIRES?|ENABLE|NO|MAX|MIN|NUM|REQUEST|TOTAL)_"
    r"|(^|_)(SORT|PRIMARY|CACHE|HASH|GROUP|MAP|LOOKUP|PARTITION|REGISTRY)_KEY$|(FIRST|SECOND|LAST)_PASS$"
    r"|(^|(CPU|CORE|GPU|NUMA|THREAD|JOB|SLOT|VERSION)S?_)PIN$"
)
_ABOUT_A_SECRET = re.compile(
    r"((?<!PRO)FILES?|DIR|DIRECTORY|PATH|(?<!HOOK_)UR[LI]|METHODS?|DOMAIN|NAMES?|TIMEOUT|EXECUTABLE|LENGTH"
    r"|AUTHENTICATION|ENABLED?|REQUIRED|INTERVAL|LIFETIME|ISSUERS?|AUDIENCE|SUBJECT|SCOPES?|GROUPS"
    r"|(?<!_FOR)(?<!_OF)_(USERS?|HOSTS?|SERVERS?)|(?<!SECRET)_ID"
    r"|_(AGE|DAYS|PORT|TYPE|MODE|LIMIT|COUNT|SIZE|TTL|PERIOD|EXPIRY|ENDPOINT|LOCATION|STDIN|PROMPT|POLICY"
    r"|CMD|COMMAND|SCRIPT|HELPER|PROVIDER|ARGS|ARGUMENTS|OPTS|ENV|ENVIRONMENT|LOG|EXPR))$"
    r"|(^|_)PUB(LIC)?_?KEY$|^(ALLOW|DENY)_"
)

_FLAG = re.compile(r"true|false|yes|no|on|off|[01]|undefined|none|null|auto|required|optional|never", re.I)
_REFERENCE = re.compile(
    r"\$\$?\w{0,20}\([\w.]+\)|\$\{\w+\}|\$[A-Z_]+\b|%[A-Z_]+%|\{\{ *[\w.]+ *\}\}|^(MY|TARGET)\.\w+$"
)
# Narrow, since a key in base64 may also start with a slash.
_PATH = re.compile(
    r"(/(etc|var|usr|opt|run|home|srv|mnt|tmp|root|dev|cvmfs|data|scratch)(/|$)|/[a-z][a-z0-9_.-]*/[a-z_.-]{3}"
    r"|(\$\w{0,3}\(\w+\)|~\w*|\.\.?)[/\\]|[A-Za-z]:[/\\]|\\\\\w|file:)\S*"
    r"|[A-Za-z]:\\Program Files.*|\S+\.(pem|key|crt|p12|pfx|jks|keytab|txt|json|conf|ya?ml|sh|py)"
)
_COMPARISON = re.compile(r'(?:[=!]=|=[?!]=) *"[^"]*"')
_OPERATOR = re.compile(r" (&&|\|\||[=!<>]=|[<>]) |=[?!]=")
_HOST_NAME = re.compile(r"[a-z0-9.@-]+\.[a-z]{2,}(:[0-9]+)?")
_LOGIN_NAME = re.compile(r"(AUTH|LOGIN)$", re.I)
_USER_AND_PASSWORD = re.compile(r"[\w.@\\-]+:(?![0-9]{1,5}$)[^\s/]\S*")
# What else is pinned: a port of a board, a list of cores or a version.
_NO_PIN = re.compile(r"[0-9]{1,3}|\w*[0-9][.,:-].*")
_LONGEST_NAME = 200


@lru_cache(maxsize=16384)
def secrecy_of(name: str) -> Secrecy:
    """How surely the name of a knob, variable, option, attribute, header or key stands for a secret."""
    name = name[-_LONGEST_NAME:]
    words = _VARIANT.sub("", "_".join(_WORD.findall(name)).upper())
    certain = _CERTAIN.search(words)
    possible = _POSSIBLE.search(words) or _LOGIN_NAME.search(words)
    if not (certain or possible) or _ABOUT_A_SECRET.search(words) or is_condor_knob(name):
        return Secrecy.NONE
    return Secrecy.CERTAIN if certain and not _OTHER_USE.search(words) else Secrecy.POSSIBLE


def is_secret(name: str, value: str) -> bool:
    secrecy = secrecy_of(name)
    if secrecy is Secrecy.NONE or holds_no_secret(value):
        return False
    word = unquoted(value.partition(" #")[0])
    if name.upper().endswith("PIN") and _NO_PIN.fullmatch(word):
        return False
    if _LOGIN_NAME.search(name) and _USER_AND_PASSWORD.fullmatch(word):
        return True
    return secrecy is Secrecy.CERTAIN or (not name.upper().endswith("LOGIN") and looks_like_credential(word))


def holds_no_secret(value: str) -> bool:
    """Whether it is empty, a flag, a path, a policy, or only references and marks."""
    text = unquoted(value)
    if _FLAG.fullmatch(text) or _PATH.fullmatch(text):
        return True
    if not _REFERENCE.sub("", MARK.sub("", text)).strip(" \t\r\n,:#\\"):
        return True
    expression = value.partition("#")[0]
    return bool(_OPERATOR.search(expression)) and '"' not in _COMPARISON.sub("", expression)


def looks_like_credential(word: str, shortest: int = 8) -> bool:
    """Whether it is one word that mixes letters and digits, and is no address."""
    if len(word) < shortest or re.search(r"[\s,]|://|\$\(", word) or is_host_name(word):
        return False
    return bool(re.search("[0-9]", word) and re.search("[A-Za-z]", word))


def is_host_name(word: str) -> bool:
    return _HOST_NAME.fullmatch(word) is not None


def is_condor_knob(name: str) -> bool:
    """Whether HTCondor fixes the whole name, which it does not after SLOT1_ and a few other prefixes."""
    facts = knob(name)
    return facts is not None and not (facts.pattern or "").endswith(
        ("<knob>", "PELICAN_<any>", "BOINC_<any>")
    )


def unquoted(value: str) -> str:
    value = value.strip()
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] == '"' else value
