"""The constant commands that start `sh`, and what sudo's refusals mean."""

from __future__ import annotations

READY = b"condorlint-ready\n"
SUDO_PROMPT = b"condorlint%password:"
WRONG_SUDO_PASSWORD = "wrong sudo password; check become_password_env or become_password_file"

# These mean the same to sh, csh and fish.
_SHELL = "sh -c 'echo condorlint-ready; exec sh -s'"
_SUDO = "env LANGUAGE=C sudo -H"
# sudo prints %% as %, so a shell that quotes the command in an error is not taken for the prompt.
_ASK = "-S -p condorlint%%password:"

_NOT_FOUND = 127
_NOT_ALLOWED = "the account is not in sudoers, or may not run sh there; allow it, or drop become"
_REFUSALS = {
    b"incorrect password attempt": WRONG_SUDO_PASSWORD,
    b"not in the sudoers": _NOT_ALLOWED,
    b"is not allowed to": _NOT_ALLOWED,
    b"may not run sudo": _NOT_ALLOWED,
    # sudo says the same to an account that it would refuse after the password.
    b"password is required": (
        "sudo wants a password; set become_password_env, or give the account a NOPASSWD rule in sudoers"
    ),
    b"must have a tty": "sudo wants a terminal; turn off requiretty for this account in sudoers",
}


def command_line(become: bool, has_password: bool) -> str:
    if not become:
        return _SHELL
    return f"{_SUDO} {_ASK if has_password else '-n'} {_SHELL}"


def sudo_refusal(stderr: bytes, status: int | None) -> str | None:
    if status == _NOT_FOUND and b"sudo" in stderr:
        return "sudo is not installed, or not on the account's PATH; install it, or drop become"
    return next((reason for sign, reason in _REFUSALS.items() if sign in stderr), None)
