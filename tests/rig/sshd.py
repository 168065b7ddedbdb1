"""A real sshd on loopback that logs in the current user by key, without the lab pool."""

import getpass
import os
import shutil
import subprocess
import time
from pathlib import Path

from condorlint.model.inventory import Target
from tests.rig.components import uses
from tests.rig.keys import make_key, public_key
from tests.rig.loopback import Block
from tests.rig.tools import pwsh, unavailable

_ADDRESSES_PER_SSHD = 16
# The server ends when the pipe from the test process closes, however that process ends.
_TETHER = '"$@" </dev/null & read -r _; kill $!; wait'


def tethered(*command, **options):
    """Start a server. `communicate()` on the result stops it."""
    return subprocess.Popen(["sh", "-c", _TETHER, "tether", *command], stdin=subprocess.PIPE, **options)


class Sshd:
    """A context manager that serves `hosts` addresses, at most 254.

    `config` is extra sshd_config text, in which {folder} is the server's folder. `env` is added to each
    session's environment. `shell` is a program that takes the command, as a login shell would, and `noise` is
    shell text that runs before it. `windows` makes PowerShell the shell, and takes `sh` away.
    """

    port = 2222

    @uses("sshd")
    def __init__(self, hosts=1, config="", env=None, shell="sh", noise="", windows=False):
        self._program = shutil.which("sshd", path="/usr/sbin:/usr/local/sbin")
        if not self._program or not shutil.which("ssh") or not shutil.which(shell):
            unavailable(f"OpenSSH or {shell} is not installed: run scripts/test")
        powershell = pwsh() if windows else None
        self._block = Block()
        self._servers = []
        self.folder = self._block.folder
        self.addresses = [self._block.address(number + 1) for number in range(hosts)]
        self.address = self.addresses[0]
        self.user = getpass.getuser()
        self.key_file = make_key(self.folder / "id")
        self.host_key = make_key(self.folder / "host_key")
        self.log = self.folder / "sshd.log"
        self.authorized_keys = self._write("authorized_keys", public_key(self.key_file))
        self.known_hosts = self._write(
            "known_hosts", *(f"[{each}]:{self.port} {public_key(self.host_key)}" for each in self.addresses)
        )
        # An empty one keeps the developer's own settings out of the tests.
        self.ssh_config = self._write("ssh_config")

        env = {"HOME": self.folder, **(env or {})}
        shell = shutil.which(shell)
        if powershell:
            (self.folder / "bin").mkdir()
            self._write("bin/powershell", "#!/bin/sh", f'PATH=/usr/bin:/bin exec "{powershell}" "$@"').chmod(
                0o755
            )
            # conda's pwsh is a script that needs this one program.
            (self.folder / "bin" / "dirname").symlink_to(shutil.which("dirname"))
            quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
            env = {"PATH": self.folder / "bin", "OS": "Windows_NT", **quiet, **env}
            shell = f"{powershell} -NoProfile"
        self._config = [
            config.replace("{folder}", str(self.folder)),
            f"HostKey {self.host_key}\nAuthorizedKeysFile {self.authorized_keys}",
            "StrictModes no\nUsePAM no\nPidFile none\nMaxStartups 1000\nPermitUserRC no",
            "PasswordAuthentication no\nKbdInteractiveAuthentication no",
            "SetEnv " + " ".join(f'"{name}={value}"' for name, value in env.items()),
        ]
        if noise or Path(shell).name != "sh":
            login = self._write("login", noise, f'exec {shell} -c "$SSH_ORIGINAL_COMMAND"')
            self._config.append(f"ForceCommand exec /bin/sh {login}")

    def __enter__(self):
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)
        # Since OpenSSH 9.8, failed logins lock their source address out.
        lenient = ["-o", "PerSourcePenalties=no"]
        trial = [self._program, "-t", "-f", os.devnull, "-h", self.host_key, *lenient]
        if subprocess.run(trial, capture_output=True).returncode:
            lenient = []
        try:
            for first in range(0, len(self.addresses), _ADDRESSES_PER_SSHD):
                addresses = self.addresses[first : first + _ADDRESSES_PER_SSHD]
                listen = [f"ListenAddress {address}:{self.port}" for address in addresses]
                config = self._write(f"sshd_config.{first}", *listen, *self._config)
                self._servers.append(tethered(self._program, "-D", "-f", config, "-E", self.log, *lenient))
            for address in self.addresses:
                self._await(address)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for server in self._servers:
            server.communicate(timeout=30)
        self._block.release()

    def target(self, index=0, **changes):
        ours = {
            "name": f"host{index + 1:03}.test",
            "address": self.addresses[index],
            "port": self.port,
            "user": self.user,
            "key_file": self.key_file,
            "known_hosts": self.known_hosts,
            "ssh_config": self.ssh_config,
        }
        return Target(**(ours | changes))

    def _write(self, name, *lines):
        path = self.folder / name
        path.write_text("".join(f"{line}\n" for line in lines))
        return path

    def _await(self, address):
        deadline = time.monotonic() + 30
        while not self.log.exists() or f"listening on {address} " not in self.log.read_text():
            if time.monotonic() > deadline:
                raise RuntimeError(f"sshd did not start:\n{self.log.read_text()}")
            time.sleep(0.02)
