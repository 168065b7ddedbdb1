"""Signs the public part of tokens as HTCondor would. It also runs on a host, so it suits any Python 3."""

import base64
import hashlib
import hmac
import sys


def signature_digests(
    key_file: bytes, is_pool: bool, is_password: bool, salt: str, tokens: "list[str]"
) -> "list[str]":
    """For each token, the digest that the probe makes of its signature if this key signed it."""
    if is_pool and is_password:
        key_file = key_file.partition(b"\0")[0]
    key = bytes(byte ^ b"\xde\xad\xbe\xef"[at % 4] for at, byte in enumerate(key_file))
    if is_pool:
        key = 2 * (key.partition(b"\0")[0] if is_password else key)
    # One block of HKDF.
    signing_key = _hmac(_hmac(b"htcondor", key), b"master jwt\x01")
    signatures = (base64.urlsafe_b64encode(_hmac(signing_key, token.encode())) for token in tokens)
    return [hashlib.sha256(salt.encode() + each.rstrip(b"=")).hexdigest() for each in signatures]


def _hmac(key: bytes, text: bytes) -> bytes:
    return hmac.new(key, text, hashlib.sha256).digest()


if __name__ == "__main__":
    salt, name, is_password, *tokens = sys.stdin.read().split()
    with open(sys.argv[1], "rb") as file:
        print("\n".join(signature_digests(file.read(), name == "pool", is_password == "True", salt, tokens)))
