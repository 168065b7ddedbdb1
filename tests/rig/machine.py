"""A host of the lab pool: its own name, processes and writable view of a shared root."""

import shutil
import subprocess

_PATH = "/usr/local/bin:/usr/sbin:/usr/bin"

# Process 1 waits for end-of-file on a pipe from the test process. However that process ends, the pipe closes,
# process 1 exits, and the kernel kills everything else on the host.
_INIT = r"""
read -r outer_pid _ </proc/self/stat
mount -t overlay overlay -o "lowerdir=$1,upperdir=$2/upper,workdir=$2/work" "$2/root"
mount -t proc proc "$2/root/proc"
mount --rbind /dev "$2/root/dev"
echo "$3" >/proc/sys/kernel/hostname 2>/dev/null || hostname "$3"
exec chroot "$2/root" env -i /bin/bash -c 'echo $0; read -r _' "$outer_pid"
"""


class Machine:
    def __init__(self, name, base, folder):
        self.name = name
        self.folder = folder
        self._base = base
        self._process = None

    @property
    def is_up(self):
        return self._process is not None

    def wipe(self):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)
        for part in ("upper", "work", "root"):
            (self.folder / part).mkdir(parents=True)

    def start(self):
        unshare = ["unshare", "--mount", "--uts", "--pid", "--fork", "--kill-child"]
        self._process = subprocess.Popen(
            [*unshare, "bash", "-ec", _INIT, "init", self._base, self.folder, self.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            text=True,
        )
        self._init_pid = self._process.stdout.readline().strip()
        if not self._init_pid.isdigit():
            raise RuntimeError(f"{self.name} did not start: {self._init_pid}")

    def stop(self):
        if self._process:
            self._process.communicate(timeout=60)
            self._process = None

    def run(self, command, user="root", check=True, input=None, timeout=120):
        if not self.is_up:
            raise RuntimeError(f"{self.name} is stopped")
        home = "/root" if user == "root" else f"/home/{user}"
        enter = ["nsenter", "--target", self._init_pid, "--mount", "--uts", "--pid", "--root", "--wd"]
        become = ["/usr/bin/setpriv", "--reuid", user, "--regid", user, "--init-groups"]
        env = ["/usr/bin/env", "-iC", home, f"PATH={_PATH}", f"HOME={home}", f"USER={user}"]
        result = subprocess.run(
            [*enter, *become, *env, "timeout", "-sKILL", "--foreground", str(timeout), "bash", "-c", command],
            input=input or "",
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=timeout + 10,
            umask=0o022,
        )
        if check and result.returncode:
            raise RuntimeError(
                f"on {self.name}, `{command}` exited {result.returncode}:\n{result.stdout}{result.stderr}"
            )
        return result
