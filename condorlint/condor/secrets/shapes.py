"""Secrets that their own shape gives away, wherever they stand: keys, tokens, and credentials in URLs."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.condor.secrets.names import holds_no_secret, looks_like_credential
from condorlint.condor.secrets.spans import Span
from condorlint.model.secrets import is_redacted

# The one group that matches is the secret. The first line only spares the search the inside of most words.
_KNOWN = re.compile(
    r"""(?<!\w(?=[^-Pj]))(?:
    -----BEGIN[ A-Z0-9]{0,40}(?:PRIVATE|SECRET|Static)[ ](?i:KEY)[ A-Z0-9]{0,10}-----(?:\s|\\n?)*
        ((?:[\w+/=\s\\#:,]|-(?!-))*[\w+/=])
    | Private-Lines:[ ][0-9]+\s+((?:[\w+/=]+\s+)+Private-MAC:[ ]\w+)
    | (?<![\w.-])(eyJ[\w-]{8,}\.[\w-]+\.[\w.-]*)
    | (?<![\w.-])((?:gh[pousr]_|github_pat_|gl[a-z]{2,5}-(?=[\w-]{0,20}[0-9A-Z])|xox[a-z][-.]|xapp-|hv[sb]\.|SG\.
        |[sr]k_(?:live|test|prod)_|sk-(?:ant|proj)-|AIza|AGE-SECRET-KEY-|PMAK-|dp\.pt\.|dt0c01\.|sha256~
        |pypi-Ag|xkeysib-|pscale_|shippo_|duffel_|s-s4t2|sm_[aps]at_|A3-(?=[A-Z0-9]{6}-))[\w.=-]{16,})
    | (?<![\w.-])((?:hf_|npm_|shp[a-z]{2}_|do[opr]_v1_|dapi|SK|pul-|rubygems_|sgp_|sntryu_|rdme_|lin_api_|key-
        |API-|CLOJARS_|LTAI|p8e-|api_org_|pat\w{14}\.)[A-Za-z0-9]{20,})
    | \b((?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16})\b
    | (?<![\w$])(\$(?:[156y]|2[aby]|apr1|argon2i?d?)\$[\w./$=,+]{16,})
    | \bBearer[ ]+((?=[\w.~+/=-]{0,40}[0-9])[\w.~+/=-]{6,})
    | (?<![\w-])(?:-[uU][ ]?|--(?:proxy-)?user[ =])["']?[^\s:%"']{0,200}[:%](?![0-9]{1,5}\b)([^\s"']+)
    | (?<![\w-])-p((?=[^\s"']{0,40}[0-9])(?=[^\s"']{0,40}[A-Za-z])[^\s"'=]{6,})(?![^\s"'])
    | (?<![\w:/])\w{1,64}[:/]([^\s:@/"']{1,200})@(?:tcp\(|//)
    | jdbc:oracle:\w+:\w+/([^\s@]{1,200})@
    )""",
    re.X,
)
# What stands before a password on a command line. A tilde is any other arguments.
_BEFORE_A_PASSWORD = (
    r"sshpass -p ?",
    r"mysql\w{0,9}~-p",
    r"(?:condor_store_cred|(?:docker|podman|apptainer|singularity)~login|mongo\w{0,9})~-p +",
    r"(?:ipmitool|sqlcmd)~-P +",
    r"ldap\w{1,9}~-w +",
    r"redis-cli~-a +",
    r"(?:snmp\w{1,9}|v ?2c)~-[cAX] +",
    r"(?i:schtasks(?:\.exe)?~/r?p +)",
    r"(?i:use~/user:\S+ +)(?![/*])",
    r"(?:attach_project|project_attach) +\S+ +",
    r"""(?i:ConvertTo-SecureString +(?:-String +)?)(?=["'])""",
    r"echo +(?=\S{1,200} *\| *(?:kinit|sudo -S|\w+ login)\b)",
    r"(?i:password~(?:is|was): +)(?=\S+[ \t\r]*$)",
)
_ARGUMENT = re.compile(
    r"\b(?:" + "|".join(_BEFORE_A_PASSWORD).replace("~", r"\b[^\n|]{0,200}? ") + r""")["']?([^\s"']+)""", re.M
)
_JSON_WEB_KEY = re.compile(r'"(?:d|p|q|dp|dq|qi|k)\\?" ?: ?\\?"([\w=-]+)')

_URL = re.compile(r"""://((?:[^\s"'<>]|<redacted[\w:-]*>)+)""")
_USER = re.compile(r"([^/:@]*)(?::(?![0-9]{1,5}[/?,])([^/]*|[^@]*))?@")
_URL_PART = re.compile(r"(?<=[/=?])[\w:.~%+-]{12,}")
_WEBHOOK = re.compile(
    r"(?:hooks?\b|webhook|/bot(?=[0-9])|/ping\b|hc-ping|/trigger)[^/]{0,40}?(?=[/0-9])", re.I
)
_PATH_SEGMENT = re.compile(r"(?<=/)[^/?#&]+")
_HEX_OR_UUID = re.compile(r"[0-9a-f-]{24,}", re.I)

_RUN = re.compile(r"[A-Za-z0-9+/_~-]{20,}={0,2}")
# The last line of a key may be too short to tell.
_LAST_LINE = re.compile(r"\r?\n[ \t#]*([A-Za-z0-9+/]{2,}={0,2})(?=\r?\n|$)")
_CHANGE_OF_KIND = re.compile(r"[a-z](?=[A-Z0-9])|[A-Z](?=[0-9])|[0-9](?=[A-Za-z])")
_READABLE = re.compile(
    r"[A-Z]?[a-z]{3,}|[/_-]|And|For|Has|Job|Max|Min|Not|Num|Run|Use|[CG]PU|I[dns]|O[fnr]|To"
)
_SHORTEST_RANDOM = 20
_FULL_LINE = 60


def shaped_spans(text: str) -> Iterator[Span]:
    for match in (*_KNOWN.finditer(text), *_ARGUMENT.finditer(text)):
        if not holds_no_secret(match[match.lastindex or 0]):
            yield match.span(match.lastindex or 0)
    if '"kty' in text:
        yield from (match.span(1) for match in _JSON_WEB_KEY.finditer(text))
    for url in _URL.finditer(text):
        yield from _in_url(text, *url.span(1))
    for run in _RUN.finditer(text):
        if looks_random(run[0]):
            yield run.span()
            if len(run[0]) >= _FULL_LINE and (last := _LAST_LINE.match(text, run.end())):
                yield last.span(1)


def looks_random(word: str) -> bool:
    """Whether it changes between small letters, capitals and digits more often than names and paths do."""
    if len(word) < _SHORTEST_RANDOM or word.islower() or word.isupper() or not _RUN.fullmatch(word):
        return False
    changes = len(_CHANGE_OF_KIND.findall(word)) / len(word)
    readable = sum(map(len, _READABLE.findall(word))) / len(word)
    return changes >= 0.18 and changes > readable * 0.45


def _in_url(text: str, start: int, end: int) -> Iterator[Span]:
    if (user := _USER.match(text, start, end)) and not is_redacted(user[0]):
        if user[2] and not holds_no_secret(user[2]):
            yield user.span(2)
        # A token may stand in the place of the user.
        if looks_like_credential(user[1], shortest=16 if user[2] else 10):
            yield user.span(1)
    webhook = _WEBHOOK.search(text, start, end)
    query = text.find("?", start, end)
    for part in _URL_PART.finditer(text, start + 1, end):
        in_query = 0 <= query < part.start()
        if looks_random(part[0]) or (in_query and _HEX_OR_UUID.fullmatch(part[0])):
            yield part.span()
    if webhook:
        path = _PATH_SEGMENT.finditer(text, webhook.start(), end)
        yield from (part.span() for part in path if looks_like_credential(part[0]) or len(part[0]) >= 20)
