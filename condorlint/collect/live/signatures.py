"""A second, small call to the hosts that accept tokens: which signature would their keys give each token?

The key's host gets only the tokens' public parts, and both sides answer with digests that are keyed for this run.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from condorlint.collect.live.probes.signing import signature_digests
from condorlint.collect.live.reply import BadReply, Reply
from condorlint.collect.live.script import Probe, extension, probe_file
from condorlint.collect.options import CollectOptions
from condorlint.condor.security.credentials import POOL_KEY, key_paths
from condorlint.condor.values import as_flag
from condorlint.model.facts import Token
from condorlint.model.host import Host
from condorlint.transport.base import Output, ScriptFor, TransportError

# Runs a script on the key's host.
Run = Callable[[ScriptFor], Output]


class _Key(NamedTuple):
    path: str
    is_pool: bool
    is_password: bool


def accepts_tokens(host: Host) -> bool:
    """Whether other hosts' daemons authenticate to this one, with no session from a match."""
    return host.runs("COLLECTOR") or host.runs("CREDD")


def tokens_of(hosts: Iterable[Host]) -> list[Token]:
    found = (token for host in hosts if host.system for token in host.system.tokens or ())
    return list({token.public_part: token for token in found if token.signature}.values())


def with_signatures(
    host: Host, tokens: Sequence[Token], run: Run, options: CollectOptions, brought: Mapping[str, bytes]
) -> Host:
    """The host, with the signatures that its keys give. `brought` has a plan's files by their digest."""
    view, files = host.seen_by("MASTER"), dict(host.files)
    issuers = {(each["TRUST_DOMAIN"].expanded or "").strip() for each in host.views.values()}
    truncates = view["SEC_TOKEN_POOL_SIGNING_KEY_IS_PASSWORD"]
    is_password = truncates.expanded is not None and as_flag(truncates) is True
    for name, path in (key_paths(host) or {}).items():
        asked = [token for token in tokens if token.key_id == name and token.issuer in issuers]
        if asked and path in files and (digest := files[path].digest):
            key, texts = _Key(path, name == POOL_KEY, is_password), [token.public_part for token in asked]
            if digest in brought:
                digests = signature_digests(brought[digest], key.is_pool, is_password, options.salt, texts)
            else:
                digests = _ask(key, texts, run, Probe(options))
            if len(digests) == len(asked):
                signed = zip(
                    (token.fingerprint for token in asked), map(options.key.mark, digests), strict=True
                )
                files[path] = replace(files[path], signatures=tuple(signed))
    return replace(host, files=files)


def _ask(key: _Key, tokens: list[str], run: Run, probe: Probe) -> list[str]:
    """The host's digests, or none if it cannot give them; the rule then says that it was not evaluated."""
    parameters = {
        "key_file": key.path,
        "key_kind": "pool" if key.is_pool else "named",
        "is_password": str(key.is_password),
        "tokens": "\n".join(tokens),
        "program": probe_file("signing.py"),
    }
    try:
        output = run(lambda dialect: probe.script(dialect, extension("signing", dialect), **parameters))
        frame = Reply(output.stdout, probe.nonce, output.dialect).first("signatures")
    except (TransportError, BadReply):
        return []
    return frame.lines if frame else []
