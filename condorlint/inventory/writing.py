"""The text of a first inventory."""

from __future__ import annotations

import io
from collections.abc import Mapping, Sequence

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

_INTRODUCTION = """\
# Written by `condorlint init` from the collector's ads. A host that was down then is missing.
# Check how the hosts are reached, then run `condorlint check` on this file.
"""
_WINDOWS = {"connection": "winrm", "user": "audit", "password_env": "WINRM_PASSWORD"}


def inventory_text(
    groups_by_host: Mapping[str, Sequence[str]],
    login: Mapping[str, object],
    own: Mapping[str, Mapping[str, str]],
) -> str:
    """Return an inventory's text, with the SSH `login` kept away from any Windows hosts, and some hosts' `own` keys."""
    has_windows = any("windows" in groups for groups in groups_by_host.values())
    document: dict[str, object] = {}
    if has_windows:
        document["groups"] = {**({"unix": _inline(login)} if login else {}), "windows": _inline(_WINDOWS)}
    elif login:
        document["defaults"] = dict(login)
    document["hosts"] = {
        name: _inline(
            {
                "groups": [*groups, *(["unix"] if has_windows and login and "windows" not in groups else [])],
                **own.get(name, {}),
            }
        )
        for name, groups in groups_by_host.items()
    }
    yaml, text = YAML(), io.StringIO()
    yaml.width = 4096
    yaml.dump(document, text)
    return _INTRODUCTION + text.getvalue()


def _inline(values: Mapping[str, object]) -> CommentedMap:
    mapping = CommentedMap(values)
    mapping.fa.set_flow_style()
    return mapping
