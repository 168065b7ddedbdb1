"""SSH keys for the test servers."""

import subprocess
from pathlib import Path


def make_key(path, kind="ed25519", passphrase=""):
    subprocess.run(["ssh-keygen", "-q", "-t", kind, "-N", passphrase, "-C", "", "-f", path], check=True)
    return Path(path)


def public_key(path):
    """The type and base64 text of the key whose private half is at `path`."""
    return Path(f"{path}.pub").read_text().strip()
