"""Why an attribute cannot be where a policy looks for it, even though a job may bring any of its own."""

from __future__ import annotations

import re

from condorlint.analysis.policies import HostPolicy
from condorlint.analysis.site_attributes import Provided, advertised_names, runs_programs_for_its_ad
from condorlint.condor.classad import Reference, operators
from condorlint.condor.knobs import ALWAYS_IN_JOB, ALWAYS_IN_MACHINE, attributes_of, is_attribute
from condorlint.condor.knobs.attributes import WHILE_CLAIMED
from condorlint.condor.knobs.policies import Type, attribute_type
from condorlint.condor.typed_policy import TypedPolicy, reference_of
from condorlint.condor.values import as_number

_RECORDED = re.compile(r"MachineAttr(\w+?)(\d?)", re.IGNORECASE)
_SMALL_ADS = {
    "group": "a record of the group's name, quota and usage",
    "master": "the master's own ad",
    "submitter": "the ad that sums up a user's jobs",
    "token": "the token",
}


def wrong_ad(policy: HostPolicy, reference: Reference, provided: Provided) -> str | None:
    """The reason, if the scope leads to an ad that never has the attribute."""
    (scope, name, _), knob = reference, policy.typed.knob
    ads = knob.ads_behind(scope)
    if not ads:
        return f"it is evaluated on the {knob.my} alone, so {scope}.{name} is undefined"
    if len(ads) == 1 and ads[0] in _SMALL_ADS:
        is_there = _is_in_small_ad(policy, ads[0], name)
        return None if is_there else f"it is evaluated on {_SMALL_ADS[ads[0]]}, which has no {name}"
    if "job" in ads and knob.daemon == "SCHEDD" and (reason := _not_recorded(policy, reference, provided)):
        return reason
    if ads == ("job",):
        is_added = policy.allows_for_absence(name) or (name in provided and scope != "TARGET")
    elif knob.daemon == "STARTD" and name.lower().startswith("request"):
        # A resource of the site's own provides its request to jobs, and not to slots.
        is_added = name.upper() in advertised_names(policy.host)
    elif (knob.daemon, knob.my, scope) == ("SCHEDD", "machine", "MY") and policy.host.is_fragment:
        is_added = True  # STARTD_JOB_ATTRS may copy it from the job, in a file of the execute hosts.
    else:
        is_added = name in provided
    home = _home_of(name)
    if is_added or home is None or not {*ads} <= {"job", "machine"} - {home}:
        return None
    looks_at = f"{scope} is the {ads[0]} here" if scope else f"it is evaluated on the {ads[0]} alone"
    return f"{looks_at}, and {name} is an attribute of the {home}"


def _is_in_small_ad(policy: HostPolicy, ad: str, name: str) -> bool:
    key = name.lower()
    if ad in ("group", "token"):
        return key == "currenttime" or key in attributes_of(ad)
    is_added = name.upper() in advertised_names(policy.host)
    return is_added or key in attributes_of("daemon") or not (attribute_type(name) or _home_of(name))


def _home_of(name: str) -> str | None:
    """The one ad, "job" or "machine", that has a standard attribute."""
    key, facts = name.lower(), attribute_type(name)
    if key in attributes_of(ALWAYS_IN_JOB) or (facts and facts.ad == "job"):
        return None if key in attributes_of("machine") or key in attributes_of(WHILE_CLAIMED) else "job"
    if key in attributes_of(ALWAYS_IN_MACHINE) or (facts and facts.ad == "machine"):
        # Jobs that are older than request_gpus bring a GPUs of their own.
        return None if key in attributes_of("job") or key == "gpus" else "machine"
    return None


def _not_recorded(policy: HostPolicy, reference: Reference, provided: Provided) -> str | None:
    """The reason, if the schedd does not copy a machine's attribute into jobs under this name."""
    (scope, name, _), view = reference, policy.value.view
    match = _RECORDED.fullmatch(name)
    listed = {each.lower() for each in view["SYSTEM_JOB_MACHINE_ATTRS"].known_items}
    if match is None:
        is_the_jobs = name.lower() in attributes_of("job") or name in view or policy.is_in_transform
        is_copied = (
            name.lower() in listed and policy.typed.knob.ads_behind(scope) == ("job",) and not is_the_jobs
        )
        return f"the machine's {name} comes into a job as MachineAttr{name}0" if is_copied else None
    if policy.host.is_fragment or name in provided or "JobMachineAttrs" in provided:
        return None
    if match[1].lower() not in listed:
        return None if name[11:].lower() in listed else f"SYSTEM_JOB_MACHINE_ATTRS does not list {match[1]}"
    if not match[2]:
        return f"the latest machine's {match[1]} is {name}0"
    kept = as_number(view["SYSTEM_JOB_MACHINE_ATTRS_HISTORY_LENGTH"], 1)
    is_kept = kept is None or int(match[2]) < kept
    return None if is_kept else f"SYSTEM_JOB_MACHINE_ATTRS_HISTORY_LENGTH is too short for {name}"


def not_yet_claimed(policy: HostPolicy, reference: Reference) -> str | None:
    """The reason, if a policy that admits jobs reads what only a claimed slot has."""
    knob, key = policy.typed.knob, reference.name.lower()
    ads = knob.ads_behind(reference.scope)
    if not knob.admits_jobs or "machine" not in ads or ("job" in ads and key in attributes_of("job")):
        return None
    is_absent = key in attributes_of(WHILE_CLAIMED) and key.upper() not in policy.value.view
    return f"a slot has no {reference.name} until it is claimed" if is_absent else None


def not_supplied(policy: HostPolicy, reference: Reference, provided: Provided) -> str | None:
    """The reason, if the attribute is not there yet or nothing sets it, which a site may use as a switch."""
    (scope, name, _), knob, host = reference, policy.typed.knob, policy.host
    if name in provided and (scope, knob.target) != ("TARGET", "job"):
        return None
    may_be_added = is_attribute(name) or host.is_fragment or runs_programs_for_its_ad(host)
    if (knob.daemon, scope, knob.my) == ("STARTD", "MY", "machine") and not may_be_added:
        return f"nothing puts {name} into the machine's ad"
    facts = knob.attribute(scope, name)
    if knob.admits_jobs and facts and facts.absent_until_run:
        return f"a job has no {name} until it has run"
    if scope is None and not is_attribute(name) and _lacks_quotes(policy.typed, reference):
        return f"{name} has no double quotes, so it is read as an attribute, which no ad has"
    return None


def _lacks_quotes(typed: TypedPolicy, reference: Reference) -> bool:
    """Whether the name is a word that should be a string, as in `Owner == alice`."""
    looks_like_text = reference.name.islower() or reference.name.isupper()
    return any(
        reference_of(word) == reference
        and (facts := typed.attribute(other))
        and (facts.type is Type.TEXT if looks_like_text else not facts.is_open)
        for node in typed.comparisons()
        if node.operator in operators.COMPARISONS
        for word, other in ((node.left, node.right), (node.right, node.left))
    )
