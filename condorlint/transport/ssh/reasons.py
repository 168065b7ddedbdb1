"""Why a host could not be reached, in the same words for both backends."""

from __future__ import annotations

from condorlint.transport.base import TransportError

REFUSED = "connection refused; check that sshd runs there, and the port"
NO_SUCH_NAME = "the host name does not resolve; check its spelling, or give an address"
UNREACHABLE = "no route to the host; check that it is up, and the firewalls on the way"
NOT_SSH = "what answers on that port is not an SSH server; check the port"
CLOSED_BEFORE_LOGIN = (
    "the server closed the connection before the login; it may be limiting connections, so try fewer --jobs"
)
KEY_EXCHANGE_FAILED = f"{CLOSED_BEFORE_LOGIN}, or it may offer no algorithm that ssh_config allows"
CLOSED_EARLY = "the connection closed before the script ended; look in the host's sshd and system logs"
UNKNOWN_HOST_KEY = "unknown host key; check its fingerprint and add it to known_hosts, as a first ssh does"
CHANGED_HOST_KEY = (
    "the host key has changed; if the host was reinstalled, replace its line in known_hosts (ssh-keygen -R)"
)
REVOKED_HOST_KEY = "the host key is revoked in known_hosts or RevokedHostKeys; give the host a new key"
SHORT_HOST_KEY = "the host's RSA key is shorter than RequiredRSASize in ssh_config; give the host a new key"
KEY_REJECTED = "the host accepted no key; check user and key_file, or load the key with ssh-add"
WRONG_PASSWORD = "the host rejected the password; check user, and password_env or password_file"
NO_PASSWORDS = "the host takes no passwords and accepted no key; check user and key_file"
NO_SESSION = "the host allows this account no session; check MaxSessions in sshd_config"
NO_COMMON_ALGORITHM = (
    "the server offers no algorithm that this client allows; enable one in ssh_config or ssh_args"
)

# These end the sentence "timed out after 30 s: ...".
NO_NAME_SERVICE = "the look-up of the host name did not end; check DNS"
NO_CONNECTION = "no answer to the connection; the host may be down or behind a firewall"
NO_BANNER = "the host accepted the connection but sent no SSH banner; its sshd may be stuck"
NO_LOGIN = "the login did not finish; the host or its account service may be stuck"
NO_SHELL = "the shell did not start; look for a login script or home folder that hangs"
NO_LOGIN_OR_SHELL = "the login did not finish, or the shell did not start; try ssh -v to this host"


class BeyondParamiko(TransportError):
    """A failure that the system's ssh may not share, and that is safe to try again."""
