"""A real HTCondor pool on loopback: cm, ap, ep1 and ep2.pool.test, each with its own files and sshd.

`python -m tests.rig.pool` starts one for manual use. Every user logs in with `pool.key_file`:

    root
    alice               unprivileged
    bob                 sudo without a password
    carol               also logs in with `pool.password`, which her sudo asks for
    cshuser, fishuser   unprivileged, with tcsh and fish as login shell

A host is named by its short or its full name.
"""

import contextlib
import json
import secrets
import shlex
import signal
import sys
import time
from pathlib import Path
from typing import NamedTuple

from tests.rig.components import uses
from tests.rig.debian import LOGIN_PASSWORD, debian_root, why_unavailable
from tests.rig.keys import make_key, public_key
from tests.rig.loopback import Block
from tests.rig.machine import Machine

DOMAIN = "pool.test"
CONFIG_DIR = "/etc/condor/config.d"
ROLES = {"cm": "CentralManager", "ap": "Submit", "ep1": "Execute", "ep2": "Execute"}
_ADS = {
    "CentralManager": {"DaemonMaster", "Negotiator"},
    "Submit": {"DaemonMaster", "Scheduler"},
    "Execute": {"DaemonMaster", "Machine"},
}
_ADDRESS_FILES = {
    "master": "/var/log/condor/.master_address",
    "collector": "/var/log/condor/.collector_address",
    "startd": "/var/log/condor/.startd_address",
    "schedd": "/var/spool/condor/.schedd_address",
}

_CONFIG = """\
use ROLE : {role}
CONDOR_HOST = cm.pool.test
UID_DOMAIN = pool.test
TRUST_DOMAIN = pool.test
SEC_DEFAULT_AUTHENTICATION_METHODS = FS, IDTOKENS
ALLOW_DAEMON = condor@* condor_pool@*
ALLOW_ADMINISTRATOR = root@* condor@*

# The hosts share one kernel and one loopback interface.
NETWORK_INTERFACE = {address}
BIND_ALL_INTERFACES = false
ENABLE_IPV6 = false
SEC_USE_FAMILY_SESSION = false
TRUST_LOCAL_UID_DOMAIN = false
BASE_CGROUP =
ENABLE_KERNEL_TUNING = false
RUNBENCHMARKS = false

# A startd asks each plugin what it does at every reconfig, and those in Python take half a second.
FILETRANSFER_PLUGINS = $(LIBEXEC)/curl_plugin, $(LIBEXEC)/data_plugin

# Tests wait for ads and matches.
UPDATE_INTERVAL = 5
MASTER_UPDATE_INTERVAL = 5
SCHEDD_INTERVAL = 5
COLLECTOR_UPDATE_INTERVAL = 5
NEGOTIATOR_UPDATE_INTERVAL = 5
NEGOTIATOR_INTERVAL = 2
NEGOTIATOR_CYCLE_DELAY = 1
NEGOTIATOR_MIN_INTERVAL = 1
SCHEDD_MIN_INTERVAL = 1
"""

_INSTALL = """
set -e
install -d /run/sshd
install -d -o condor -g condor /run/condor /run/lock/condor
install -d -m700 /etc/condor/passwords.d /etc/condor/tokens.d
umask 077
cat >/etc/condor/passwords.d/POOL
condor_token_create -identity condor@pool.test >/etc/condor/tokens.d/pool
"""
_START_MASTER = f"rm -f {' '.join(_ADDRESS_FILES.values())}; condor_master >/dev/null 2>&1 </dev/null"
_DAEMON_PIDS = "pgrep -l -r R,S,D,T '^condor_(master|collecto|negotiat|schedd|startd)'"


class _State(NamedTuple):
    """A host's files and daemons, and when its daemons last read their config."""

    files: str
    daemons: dict
    loaded_at: str

    def matches(self, other):
        return (self.files, self.daemons) == (other.files, other.daemons)


class Pool:
    hosts = tuple(f"{host}.{DOMAIN}" for host in ROLES)
    port = 2222
    password = LOGIN_PASSWORD

    @uses("lab")
    def __init__(self):
        base = debian_root()
        self._block = Block()
        self.folder = self._block.folder
        self.key_file = make_key(self.folder / "id")
        self.known_hosts = self.folder / "known_hosts"
        self.known_hosts.write_text(
            "".join(
                f"[{self.address(host)}]:{self.port} {public_key(make_key(self.folder / f'{host}.key'))}\n"
                for host in ROLES
            )
        )
        self._signing_key = secrets.token_hex(32)
        self._machines = {host: Machine(f"{host}.{DOMAIN}", base, self.folder / host) for host in ROLES}
        self._healthy = {}
        self._reconfigured = set()

    def __enter__(self):
        try:
            self._reinstall(list(ROLES))
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for machine in self._machines.values():
            machine.stop()
        self._block.release()

    def address(self, host):
        return self._block.address(11 + list(ROLES).index(_short(host)))

    def inventory(self, user="root", **defaults):
        """Write an inventory of the four hosts. A default of None is left out."""
        ours = {"user": user, "port": self.port, "key_file": self.key_file, "known_hosts": self.known_hosts}
        lines = ["defaults:"]
        for key, value in (ours | defaults).items():
            if value is not None:
                lines.append(f"  {key}: {json.dumps(value, default=str)}")
        lines += ["hosts:", *(f"  {host}: {{address: {self.address(host)}}}" for host in self.hosts)]
        path = self.folder / f"inventory-{user}-{secrets.token_hex(3)}.yml"
        path.write_text("\n".join(lines) + "\n")
        return path

    def run(self, host, command, user="root", check=True, input=None, timeout=120):
        """Run a bash command in the user's home folder."""
        return self._machines[_short(host)].run(command, user, check, input, timeout)

    def write(self, host, path, text, mode=0o644):
        self.run(host, f"install -D -m {mode:o} <(cat) {shlex.quote(str(path))}", input=text)

    def remove(self, host, path):
        self.run(host, f"rm -rf -- {shlex.quote(str(path))}")

    def wait_until(self, predicate, seconds=90, what=None):
        """Return the predicate's first true result."""
        deadline = time.monotonic() + seconds
        while not (result := predicate()):
            if time.monotonic() > deadline:
                raise TimeoutError(f"waited {seconds} s for {what or predicate}")
            time.sleep(0.3)
        return result

    def daemons(self, host):
        """Process ids by name, such as {"master": 20, "startd": 25}."""
        names = {"collecto": "collector", "negotiat": "negotiator"}
        found = {}
        for line in self.run(host, _DAEMON_PIDS, check=False).stdout.splitlines():
            pid, name = line.replace("condor_", "").split()
            # A daemon's forked workers have its name, and come after it.
            found.setdefault(names.get(name, name), int(pid))
        return found

    def reconfig(self, host):
        """Wait until each daemon has read its config or died of it, and then for the new ads."""
        before = self.daemons(host)
        self._reconfigured.add(_short(host))
        since = next_second()
        # condor_reconfig cannot run when the config does not parse.
        self.run(host, f"touch /run/reconfig; sleep 0.02; kill -HUP {before['master']}")

        def has_read(daemon):
            # A daemon writes its address again at every reconfig.
            rewritten = f"[ {_ADDRESS_FILES[daemon]} -nt /run/reconfig ] || ! kill -0 {before[daemon]}"
            return self.run(host, rewritten, check=False).returncode == 0

        watched = [daemon for daemon in before if daemon in _ADDRESS_FILES]
        self.wait_until(lambda: all(map(has_read, watched)), 30, f"the reconfig of {host}")
        self._await_ads(host, since, unless=lambda: not before.items() <= self.daemons(host).items())
        if self._state(host).matches(self._healthy[_short(host)]) and self._advertises(host, since):
            self._note_healthy(host)

    def restart(self, host, environment=""):
        """Restart HTCondor on the host, with these NAME=value words, and wait for the new ads."""
        self.run(host, "pkill -KILL '^condor_'; while pgrep '^condor_'; do sleep 0.1; done")
        self._forget_ads(host)
        since = int(time.time())
        self.run(host, f"export {environment} >/dev/null; {_START_MASTER}", check=False)
        self._await_ads(host, since, seconds=30, unless=lambda: not self.daemons(host))
        as_installed = not environment and self._state(host).files == self._healthy[_short(host)].files
        # A new collector has yet to hear from the other hosts, which a reset waits for.
        if as_installed and _short(host) != "cm" and self._advertises(host, since):
            self._note_healthy(host)

    def stop(self, host):
        """Cut the power. The collector keeps the host's ads."""
        self._machines[_short(host)].stop()

    def start(self, host):
        """Boot a stopped host with the files that it had."""
        self._machines[_short(host)].start()
        self.run(host, "/usr/sbin/sshd")
        self.restart(host)

    @contextlib.contextmanager
    def staged(self, host, text, name="50-fault.conf", reconfig=True):
        """Put a file in config.d and yield its path. Afterwards the host is healthy again.

        Nested on one host, the inner block's end also removes the outer one's file.
        """
        path = f"{CONFIG_DIR}/{name}"
        try:
            self.write(host, path, text)
            if reconfig:
                self.reconfig(host)
            yield path
        finally:
            if self._machines[_short(host)].is_up:
                self.remove(host, path)
            self.reset(host)

    def reset(self, *hosts):
        """Bring the hosts, by default all, back to their first /etc/condor and to healthy daemons."""
        changed = [host for host in map(_short, hosts or ROLES) if not self._recovers(host)]
        if changed:
            self._reinstall(changed)

    def _recovers(self, host):
        """Whether the host is healthy, after a reconfig if need be."""
        if not self._machines[host].is_up:
            return False
        state, healthy = self._state(host), self._healthy[host]
        if not state.matches(healthy):
            return False
        if host in self._reconfigured or state.loaded_at != healthy.loaded_at:
            with contextlib.suppress(TimeoutError):
                self.reconfig(host)
        return host not in self._reconfigured

    def _state(self, host):
        # Healthy daemons write known_hosts themselves.
        listing = r"find /etc/condor ! -name known_hosts -printf '%p %m %u %g' ! -type d -printf ' %s %T@\n'"
        files = self.run(host, listing).stdout
        loaded_at = self.run(host, f"stat -c %y {' '.join(_ADDRESS_FILES.values())}", check=False).stdout
        return _State(files, self.daemons(host), loaded_at)

    def _note_healthy(self, host):
        """A reset has nothing to do for a host that stays as it is now."""
        self._healthy[_short(host)] = self._state(host)
        self._reconfigured.discard(_short(host))

    def _reinstall(self, hosts):
        for host in hosts:
            self._machines[host].wipe()
        for host in hosts:
            self._forget_ads(host)
            self._install(host)
        since = next_second()
        for host in sorted(hosts, key=list(ROLES).index):
            self.run(host, f"/usr/sbin/sshd && {_START_MASTER}")
            if host == "cm":
                listens = f"[ -s {_ADDRESS_FILES['collector']} ]"
                self.wait_until(lambda c=listens: not self.run("cm", c, check=False).returncode)
        # A new collector has to hear from every host that is in good health.
        others = [
            host for host in ROLES if host not in hosts and "cm" in hosts and self._machines[host].is_up
        ]
        for host in hosts:
            self.wait_until(lambda h=host: self._advertises(h, since), what=f"the ads of {host}")
            self._note_healthy(host)
        for host in others:
            self._await_ads(host, 0, seconds=30)

    def _install(self, host):
        upper = self._machines[host].folder / "upper"
        names = "".join(f"{self.address(other)} {other}.{DOMAIN} {other}\n" for other in ROLES)
        for path, text in {
            "/etc/hosts": f"127.0.0.1 localhost\n{names}",
            "/etc/ssh/lab_keys": public_key(self.key_file) + "\n",
            "/etc/ssh/lab_host_key": (self.folder / f"{host}.key").read_text(),
            "/etc/ssh/sshd_config.d/lab.conf": (
                f"ListenAddress {self.address(host)}:{self.port}\nHostKey /etc/ssh/lab_host_key\n"
                "AuthorizedKeysFile /etc/ssh/lab_keys\nMaxStartups 500\nPerSourcePenalties no\n"
            ),
            f"{CONFIG_DIR}/10-pool.conf": _CONFIG.format(role=ROLES[host], address=self.address(host)),
        }.items():
            file = upper / Path(path).relative_to("/")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        for path in (upper, *upper.rglob("*")):
            path.chmod(0o755 if path.is_dir() else 0o600 if path.name == "lab_host_key" else 0o644)
        self._machines[host].start()
        self.run(host, _INSTALL, input=self._signing_key)

    def _forget_ads(self, host):
        if _short(host) == "cm" or not self._machines["cm"].is_up or "collector" not in self.daemons("cm"):
            return
        # The expired session in a leftover submitter ad makes every negotiation with that host fail.
        kinds = {
            "STARTD": "Machine",
            "SCHEDD": "Scheduler",
            "SUBMITTOR": "Submitter",
            "MASTER": "DaemonMaster",
        }
        # Every kind, since a test may have given the host another role.
        mine = f'Machine == "{_short(host)}.{DOMAIN}"'
        for kind, ad in kinds.items():
            query = f'MyType = "Query"\nTargetType = "{ad}"\nRequirements = {mine}\n'
            self.run("cm", f"condor_advertise INVALIDATE_{kind}_ADS -", input=query, check=False)

    def _advertises(self, host, since):
        """Whether the collector has an ad from each daemon of the host, with a config read since then."""
        if not self._machines["cm"].is_up:
            return False
        query = f'Machine == "{_short(host)}.{DOMAIN}" && DaemonLastReconfigTime >= {since}'
        ads = self.run("cm", f"condor_status -any -constraint '{query}' -af MyType", check=False, timeout=10)
        return _ADS[ROLES[_short(host)]] <= set(ads.stdout.split())

    def _await_ads(self, host, since, seconds=15, unless=lambda: False):
        """A staged fault may keep the ads from ever coming, so giving up is no error."""
        with contextlib.suppress(TimeoutError):
            self.wait_until(lambda: self._advertises(host, since) or unless(), seconds)


def _short(host):
    return host.removesuffix(f".{DOMAIN}")


def next_second():
    """Ads tell time in whole seconds, so only a new second sets what follows apart from what went before."""
    time.sleep(1.01 - time.time() % 1)
    return int(time.time())


def main():
    if reason := why_unavailable():
        sys.exit(reason)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), Pool() as pool:
        print(f"inventory: {pool.inventory()}")
        login = f"ssh -F none -p {pool.port} -i {pool.key_file} -o UserKnownHostsFile={pool.known_hosts}"
        for host in pool.hosts:
            print(f"{host}: {login} root@{pool.address(host)}", flush=True)
        signal.pause()


if __name__ == "__main__":
    main()
