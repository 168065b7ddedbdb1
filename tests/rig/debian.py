"""The Debian root that the lab pool's hosts share, built once."""

import hashlib
import os
import shutil
import subprocess

from filelock import FileLock

from tests.rig.tools import CACHE

LOGIN_PASSWORD = "carol's pass phrase"

# HTCondor does not configure under debootstrap's --include, so apt installs it.
_SETUP = f"""
printf '#!/bin/sh\\nexit 101\\n' >/usr/sbin/policy-rc.d
chmod +x /usr/sbin/policy-rc.d
apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
-o Dpkg::Options::=--force-unsafe-io \
    condor openssh-server procps sudo tcsh fish
apt-get clean
for user in alice bob carol; do useradd -m -s /bin/bash $user; done
useradd -m -s /usr/bin/tcsh cshuser
useradd -m -s /usr/bin/fish fishuser
echo "carol:{LOGIN_PASSWORD}" | chpasswd
printf 'bob ALL=(ALL) NOPASSWD: ALL\\ncarol ALL=(ALL) ALL\\n' >/etc/sudoers.d/lab
chmod 440 /etc/sudoers.d/lab
rm /etc/ssh/ssh_host_*
: >/etc/resolv.conf
"""

ROOT = CACHE / f"debian-{hashlib.sha256(_SETUP.encode()).hexdigest()[:8]}"
_READY = ROOT / ".ready"


def why_unavailable():
    """The reason that this machine cannot run the pool, or None."""
    if not hasattr(os, "geteuid") or os.geteuid() != 0:
        return "the lab pool needs root on Linux"
    programs = ["unshare", "nsenter", "ssh-keygen"] + ([] if _READY.exists() else ["debootstrap"])
    if missing := [program for program in programs if not shutil.which(program)]:
        return f"the lab pool needs {', '.join(missing)}: run scripts/test"
    if subprocess.run(["unshare", "--mount", "--pid", "--fork", "true"], capture_output=True).returncode:
        return "the lab pool needs the right to create namespaces"
    return None


def debian_root():
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "debian.lock"):
        if not _READY.exists():
            _build()
    return ROOT


def _build():
    subprocess.run(["rm", "-rf", "--one-file-system", ROOT], check=True)
    # debootstrap mounts /proc. In a namespace of its own, an interrupted build leaves no mount behind.
    _logged("unshare", "--mount", "debootstrap", "--variant=minbase", "trixie", ROOT)
    for name in ("resolv.conf", "hosts"):
        shutil.copyfile(f"/etc/{name}", ROOT / "etc" / name)
    _logged("chroot", ROOT, "sh", "-ec", _SETUP)
    _READY.touch()


def _logged(*command):
    log = CACHE / "debian.log"
    with log.open("ab") as file:
        if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=file, stderr=file).returncode:
            raise RuntimeError(f"building the Debian root failed:\n{log.read_text(errors='replace')[-2000:]}")
