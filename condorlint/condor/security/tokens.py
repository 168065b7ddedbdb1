"""HTCondor's tokens: what one says, which one a daemon sends, and when a server refuses it."""

from __future__ import annotations

import base64
import json
from collections.abc import Container, Iterable

from condorlint.condor.classad import UNKNOWN, ExpressionError, evaluate, literal, parse
from condorlint.model.facts import Token
from condorlint.model.host import Version

_SCOPE = "condor:/"


def read_token(file: str, public_part: str, signature: str | None) -> Token | None:
    """The token with this header and payload, or None where HTCondor would skip the line."""
    try:
        header, claims = (
            json.loads(base64.urlsafe_b64decode(part + "==")) for part in public_part.split(".")
        )
        expires, issued = (claims.get(name) for name in ("exp", "iat"))
        return Token(
            file,
            str(claims.get("iss", "")),
            str(header.get("kid", "")),
            str(claims.get("sub", "")),
            expires if isinstance(expires, int) else None,
            issued if isinstance(issued, int) else None,
            str(claims.get("jti", "")),
            str(claims.get("scope", "")),
            public_part,
            signature,
        )
    except (ValueError, AttributeError, RecursionError):
        return None


def token_sent(
    tokens: Iterable[Token], daemon: str, issuer: str, keys: Container[str] | None
) -> Token | None:
    """The first token of the server's issuer and keys, after which a daemon tries no other."""
    own_file = f"{daemon.lower()}_auto_generated_token"
    fitting = (each for each in tokens if each.issuer == issuer and (keys is None or each.key_id in keys))
    return min(fitting, key=lambda each: (not each.file.lower().endswith(own_file), each.file), default=None)


def limits(token: Token) -> list[str]:
    """The levels that the token is limited to; none for a token without limits."""
    return [scope.removeprefix(_SCOPE) for scope in token.scope.split() if scope.startswith(_SCOPE)]


def is_revoked(token: Token, expression: str, version: Version, now: int) -> bool:
    """Whether SEC_TOKEN_REVOCATION_EXPR refuses the token, as it does with any result but false."""
    claims = {
        "iss": token.issuer,
        "sub": token.subject,
        "exp": token.expires,
        "iat": token.issued,
        "jti": token.token_id,
        "scope": token.scope,
    }
    ad = {name: literal(value) or UNKNOWN for name, value in claims.items() if value}
    try:
        result = evaluate(parse(expression, version), ad, None, version, now)
    except ExpressionError:
        return False
    return result is not UNKNOWN and result != 0
