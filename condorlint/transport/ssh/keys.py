"""Load a private key for paramiko."""

from __future__ import annotations

import copy
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import paramiko

from condorlint.transport.calls import raise_if_shortage
from condorlint.transport.ssh import reasons


@dataclass(frozen=True)
class KeyFile:
    # The key with its certificate, if it has one, and then without.
    keys: tuple[paramiko.PKey, ...] = ()
    problem: str | None = None
    # The base64 text of the public half, by which an agent's copy is found.
    public: str | None = None


def load_key(path: Path) -> KeyFile:
    problem = f"the key {path} is not an Ed25519, ECDSA or RSA private key, or the host did not accept it"
    for kind in (paramiko.Ed25519Key, paramiko.ECDSAKey, paramiko.RSAKey):
        try:
            key = kind.from_private_key_file(str(path))
        except OSError as error:
            raise_if_shortage(error)
            return KeyFile(problem=f"cannot read the key {path}: {error.strerror}")
        except paramiko.PasswordRequiredException:
            problem = reasons.locked_key(path)
            break
        except Exception:  # A file of another kind can fail in any way.
            continue
        return KeyFile((*_certified(key, Path(f"{path}-cert.pub")), key))
    return KeyFile(problem=problem, public=_public_half(Path(f"{path}.pub")))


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
