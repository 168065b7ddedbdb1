"""Load a private key for paramiko."""

from __future__ import annotations

import copy
import io
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import paramiko
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    load_pem_private_key,
    load_ssh_private_key,
)

from condorlint.transport.attempts import raise_if_shortage


@dataclass(frozen=True)
class KeyFile:
    # The key with its certificate, if it has one, and then without.
    keys: tuple[paramiko.PKey, ...] = ()
    problem: str | None = None
    # The base64 text of the public half, by which an agent's copy is found.
    public: str | None = None


def load_key(path: Path) -> KeyFile:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise_if_shortage(error)
        return KeyFile(problem=f"cannot read the key {path}: {error.strerror}")
    try:
        key = _parse(data)
    except TypeError:
        problem = f"the key {path} needs a passphrase; load it with ssh-add"
    except (ValueError, UnsupportedAlgorithm, paramiko.SSHException):
        problem = f"{path} is not an Ed25519, ECDSA or RSA private key, and did not log in; check key_file"
    else:
        return KeyFile((*_certified(key, Path(f"{path}-cert.pub")), key))
    return KeyFile(problem=problem, public=_public_half(Path(f"{path}.pub")))


def _parse(data: bytes) -> paramiko.PKey:
    """Return the key, parsed by `cryptography` because paramiko refuses some sound formats."""
    is_openssh = b"BEGIN OPENSSH PRIVATE KEY" in data
    key = load_ssh_private_key(data, None) if is_openssh else load_pem_private_key(data, None)
    if isinstance(key, rsa.RSAPrivateKey):
        return paramiko.RSAKey(key=key)
    if isinstance(key, ec.EllipticCurvePrivateKey):
        return paramiko.ECDSAKey(vals=(key, key.public_key()))
    if isinstance(key, ed25519.Ed25519PrivateKey):
        text = key.private_bytes(Encoding.PEM, PrivateFormat.OpenSSH, NoEncryption()).decode("ascii")
        return paramiko.Ed25519Key.from_private_key(io.StringIO(text))
    raise ValueError("another kind of key")


def _certified(key: paramiko.PKey, certificate: Path) -> list[paramiko.PKey]:
    certified = copy.copy(key)
    with suppress(ValueError, FileNotFoundError, PermissionError):
        certified.load_certificate(certificate.read_text(encoding="utf-8"))
        return [certified]
    return []


def _public_half(path: Path) -> str | None:
    with suppress(ValueError, IndexError, FileNotFoundError, PermissionError):
        return path.read_text(encoding="utf-8").split()[1]
    return None
