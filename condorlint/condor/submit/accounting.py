"""Whose share a job runs on: its accounting group and concurrency limits."""

from __future__ import annotations

import re

from condorlint.condor import classad
from condorlint.condor.submit.draft import Draft, Refused
from condorlint.model.settings import split_list

_LIMIT = re.compile(r"[a-z_]\w*(?:\.[a-z_]\w*)?(?::.*)?", re.ASCII)


def set_accounting_group(draft: Draft) -> None:
    group, named_user = draft.command("accounting_group"), draft.command("accounting_group_user")
    if draft.switch("nice_user"):
        group = group or draft.point.knob("NICE_USER_ACCOUNTING_GROUP_NAME")
        draft.set("MaxJobRetirementTime", "0")
    if not group and not named_user:
        return
    if re.search(r"\s", group.text + named_user.text):
        raise Refused("an accounting group or user cannot have a space in its name", group)
    if group:
        draft.set_string("AcctGroup", group)
    if user := named_user.text or draft.request.owner:
        draft.set_string("AcctGroupUser", user)
        draft.set_string("AccountingGroup", group + f".{user}" if group else user)
    else:
        draft.set("AcctGroupUser", classad.UNKNOWN)
        draft.set("AccountingGroup", classad.UNKNOWN)


def set_concurrency_limits(draft: Draft) -> None:
    limits = sorted(split_list(draft.command("concurrency_limits").text.lower()))
    expression = draft.command("concurrency_limits_expr")
    if limits and expression:
        raise Refused("concurrency_limits and concurrency_limits_expr cannot be used together")
    for limit in limits:
        if not _LIMIT.fullmatch(limit):
            raise Refused(f"{limit!r} is not a valid concurrency limit")
    if limits:
        draft.set_string("ConcurrencyLimits", ",".join(limits))
    elif expression:
        draft.set("ConcurrencyLimits", expression)
