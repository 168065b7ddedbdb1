"""Translate one host's Ansible variables into condorlint's host keys."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from condorlint.files.schema_check import conform, load_schema
from condorlint.inventory.ansible_policy import policy_variables
from condorlint.inventory.targets import SettingError, split_arguments
from condorlint.model.spelling import closest

_PREFIX = "condorlint_"
# The gate role's variables share the prefix.
_ROLE_VARIABLES = [
    *"changes fail_on select ignore timeout run_programs allow_incomplete peers".split(),
    *"save_snapshot save_report executable".split(),
]
_CONNECTIONS = {
    **dict.fromkeys(("ssh", "smart", "paramiko", "paramiko_ssh"), "ssh"),
    **dict.fromkeys(("winrm", "psrp"), "winrm"),
    "local": "local",
}
# In order of preference, for a host that lists several.
_AUTH = {
    **dict.fromkeys(("ntlm", "negotiate"), "ntlm"),
    "kerberos": "kerberos",
    "credssp": "credssp",
    **dict.fromkeys(("basic", "ssl", "plaintext"), "basic"),
}
_TEMPLATE = re.compile(r"\{\{|\{%")
# Connection sharing would leave ssh processes behind, and one probe a host gains nothing from it.
_SHARING = re.compile(r"(-o\s*)?Control(Master|Persist|Path)\b", re.IGNORECASE)


def text_of(value: Any) -> str:
    """Return the value as text, without the wrapper that Ansible puts around text it must not render."""
    return str(value["__ansible_unsafe"] if isinstance(value, dict) else value)


def host_settings(variables: Mapping[str, Any], config: Mapping[str, Any]) -> dict[str, Any] | None:
    """Return the host's inventory keys, or None if it asks to be left out."""
    host = _Host(variables, config)
    if host.flag("skip", "condorlint_skip"):
        return None
    host.take_own_keys()
    plugin = "ssh"
    if host.settings.get("connection") in (None, "ssh", "winrm"):
        plugin = _connection_plugin(host)
    connection = host.settings["connection"]
    if connection in ("ssh", "winrm"):
        _login(host, plugin)
    if connection == "ssh":
        _ssh(host)
    if connection == "winrm":
        _winrm(host)
    if connection in ("ssh", "local") and host.settings.get("os") != "windows":
        _become(host)
    return host.settings


def policy_values(variables: Mapping[str, Any]) -> dict[str, Any]:
    """Return the host's variables that hold a policy."""
    return {name: _literal(variables[name], name) for name in policy_variables() if name in variables}


def unresolved_names(variables: Mapping[str, Any], config: Mapping[str, Any]) -> list[str]:
    """Return the variables that Ansible must render or decrypt, or none if the host can do without them."""
    try:
        host_settings(variables, config)
        policy_values(variables)
    except SettingError as error:
        if isinstance(error, _Unresolved):
            ours = (name for name in variables if name.startswith(("ansible_", _PREFIX)))
            return [name for name in ours if name.removeprefix(_PREFIX) not in _ROLE_VARIABLES]
    return []


class _Unresolved(SettingError):
    """A variable with a template or a vault value, which ansible-inventory leaves as written."""


def _literal(value: Any, name: str, way_out: str = "set the variable in the play, for the gate alone") -> Any:
    if isinstance(value, list):
        return [_literal(item, name, way_out) for item in value]
    if isinstance(value, dict) and "__ansible_unsafe" in value:
        return text_of(value)
    if isinstance(value, dict) and "__ansible_vault" not in value:
        return {key: _literal(item, name, way_out) for key, item in value.items()}
    if isinstance(value, dict) or _TEMPLATE.search(str(value)):
        raise _Unresolved(
            name,
            "holds a template or a vault value that Ansible cannot resolve from the inventory alone; "
            f"set ANSIBLE_VAULT_PASSWORD_FILE for a vault, or {way_out}",
        )
    return value


class _Host:
    """One host's variables, read only when needed so that a template in another does no harm."""

    def __init__(self, variables: Mapping[str, Any], config: Mapping[str, Any]) -> None:
        self._variables = variables
        self._config = config
        self.settings: dict[str, Any] = {}

    def take_own_keys(self) -> None:
        for name in self._variables:
            key = name.removeprefix(_PREFIX)
            if key == name or key in ("groups", "skip", *_ROLE_VARIABLES) or name in policy_variables():
                continue
            if key in _host_keys():
                self.take(key, name)
            else:
                _refuse_typo(name, key)

    def find(self, key: str, *names: str) -> tuple[str, Any]:
        """Return the first of these variables or ansible.cfg settings that is set, and its value."""
        for name in names:
            source = self._variables if name.startswith(("ansible_", _PREFIX)) else self._config
            if source.get(name) not in (None, ""):
                return name, _plain(source[name], name, key)
        return "", None

    def text(self, key: str, *names: str) -> str:
        return str(self.find(key, *names)[1] or "")

    def flag(self, key: str, *names: str) -> bool:
        name, value = self.find(key, *names)
        return value is not None and bool(_checked("become", name, value))

    def take(self, key: str, *names: str) -> None:
        if key not in self.settings:
            name, value = self.find(key, *names)
            if value is not None:
                self.settings[key] = _checked(key, name, value)

    def take_path(self, key: str, *names: str) -> None:
        """Take a path, which for Ansible starts at the current folder if it is relative."""
        if key not in self.settings and (path := self.text(key, *names)):
            self.settings[key] = os.path.abspath(os.path.expanduser(os.path.expandvars(path)))

    def take_password(self, key: str, *names: str) -> None:
        if not self.settings.keys() & {f"{key}_env", f"{key}_file"}:
            password = self.text(f"{key}_env", *names)
            if password:
                self.settings[key] = password


def _host_keys() -> Any:
    return load_schema("inventory")["$defs"]["host"]["properties"]


def _plain(value: Any, name: str, key: str) -> Any:
    if isinstance(value, list):
        return [_plain(item, name, key) for item in value]
    literal = _literal(
        value, name, f"give {_PREFIX}{key} a plain value, or use the role condorlint.pool.gate"
    )
    if isinstance(literal, dict):
        raise SettingError(name, "must not be a mapping")
    return str(literal)


def _checked(key: str, name: str, value: Any) -> Any:
    if key == "address":  # make_target checks it
        return str(value)
    typed, problem = _conformed(key, json.dumps(value))
    if problem:
        raise SettingError(name, problem)
    return typed


@lru_cache(maxsize=4096)
def _conformed(key: str, value: str) -> tuple[Any, str | None]:
    typed, problems = conform(json.loads(value), _host_keys()[key])
    return typed, problems[0].text if problems else None


@lru_cache(maxsize=256)
def _refuse_typo(name: str, key: str) -> None:
    """Refuse a name that is close to one of ours, and allow others, which may be a playbook's own."""
    ours = [*_host_keys(), *(each.removeprefix(_PREFIX) for each in policy_variables())]
    if near := closest(key, ours, 0.85):
        raise SettingError(name, f"unknown variable; did you mean '{_PREFIX}{near}'?")


def _connection_plugin(host: _Host) -> str:
    plugin = host.text("connection", "ansible_connection", "DEFAULT_TRANSPORT") or "ssh"
    plugin = plugin.lower().removeprefix("ansible.builtin.").removeprefix("ansible.legacy.")
    if "connection" in host.settings:
        same = _CONNECTIONS.get(plugin) == host.settings["connection"]
        return plugin if same else str(host.settings["connection"])
    if plugin not in _CONNECTIONS:
        raise SettingError(
            "ansible_connection",
            f"{plugin!r} is not supported (ssh, paramiko, winrm, psrp and local are); "
            f"set {_PREFIX}connection or {_PREFIX}skip, or use the role condorlint.pool.gate",
        )
    host.settings["connection"] = _CONNECTIONS[plugin]
    return plugin


def _login(host: _Host, plugin: str) -> None:
    def names(*suffixes: str) -> list[str]:
        # As in Ansible, a plugin's own variable outranks the general one.
        prefixes = [f"ansible_{plugin.removesuffix('_ssh')}_"]
        prefixes += (
            ["ansible_ssh_", "ansible_"] if _CONNECTIONS[plugin] == "ssh" else ["ansible_", "ansible_ssh_"]
        )
        return [prefix + suffix for prefix in prefixes for suffix in suffixes]

    is_ssh = _CONNECTIONS[plugin] == "ssh"
    host.take("address", *names("host"))
    host.take("port", *names("port"), *(["port"] if is_ssh else []))
    host.take("user", *names("user"), "remote_user")
    host.take_password("password", *names("password", "pass"))


def _ssh(host: _Host) -> None:
    key_files = ("ansible_ssh_private_key_file", "ansible_private_key_file", "private_key_file")
    host.take_path("key_file", *key_files)
    checking = ("ansible_ssh_host_key_checking", "ansible_host_key_checking", "host_key_checking")
    host.take("verify_host_key", *checking)
    if "os" not in host.settings and host.text("os", "ansible_shell_type") in ("cmd", "powershell"):
        host.settings["os"] = "windows"
    if "ssh_args" not in host.settings:
        arguments: list[str] = []
        for name in ("ssh_args", "ssh_common_args", "ssh_extra_args"):
            for argument in split_arguments(host.text("ssh_args", f"ansible_{name}", name)):
                if _SHARING.match(argument):
                    arguments = arguments[:-1] if arguments[-1:] == ["-o"] else arguments
                elif argument != "-C":
                    arguments.append(argument)
        host.settings["ssh_args"] = arguments


def _winrm(host: _Host) -> None:
    if "tls" not in host.settings:
        scheme = host.text("tls", "ansible_winrm_scheme", "ansible_psrp_protocol").lower()
        host.settings["tls"] = scheme != "http" if scheme else host.settings.get("port") != 5985
    if "verify_tls" not in host.settings:
        names = ("ansible_winrm_server_cert_validation", "ansible_psrp_cert_validation")
        host.settings["verify_tls"] = host.text("verify_tls", *names).lower() != "ignore"
    host.take_path(
        "ca_file", "ansible_winrm_ca_trust_path", "ansible_psrp_ca_cert", "ansible_psrp_cert_trust_path"
    )
    if "auth" not in host.settings:
        name, value = host.find("auth", "ansible_winrm_transport", "ansible_psrp_auth")
        listed = re.findall(r"\w+", str(value or "ntlm").lower())
        usable = [auth for method, auth in _AUTH.items() if method in listed]
        if not usable:
            raise SettingError(
                name, f"only ntlm, kerberos, credssp and basic are supported; set {_PREFIX}auth"
            )
        host.settings["auth"] = usable[0]


def _become(host: _Host) -> None:
    if "become" not in host.settings and host.flag("become", "ansible_become", "DEFAULT_BECOME"):
        method = host.text("become", "ansible_become_method", "DEFAULT_BECOME_METHOD") or "sudo"
        user = host.text("become", "ansible_become_user", "DEFAULT_BECOME_USER") or "root"
        if method.rpartition(".")[2] != "sudo" or user != "root":
            raise SettingError(
                "ansible_become",
                f"only sudo to root is supported; set {_PREFIX}become to false to read as the login user",
            )
        host.settings["become"] = True
    if host.settings.get("become"):
        names = ("ansible_sudo_pass", "ansible_become_pass", "ansible_become_password")
        host.take_password("become_password", *names)
