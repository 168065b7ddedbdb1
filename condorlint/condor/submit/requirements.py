"""A job's Requirements: the user's, the site's, and the clauses that condor_submit adds."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.condor import classad
from condorlint.condor.classad.nodes import Literal
from condorlint.condor.submit.draft import Draft, Refused
from condorlint.condor.submit.file_transfer import plugin_methods
from condorlint.condor.submit.request import UNIVERSES
from condorlint.condor.submit.universe import image_kind
from condorlint.condor.traced import Traced

_NAMES_OF_THE_OS = {"opsys", "opsysandver", "opsyslongname", "opsysshortname", "opsysname", "opsyslegacy"}
_SAME_FILE_SYSTEM = "(TARGET.FileSystemDomain == MY.FileSystemDomain)"
_Clauses = Iterator["Traced | str"]


def set_requirements(draft: Draft) -> None:
    if "Requirements" in draft.request.attributes:
        return  # +Requirements is taken as it is.
    with draft.or_unknown("Requirements"):
        by_universe = ["APPEND_REQ_VANILLA"] if UNIVERSES[draft.universe] == UNIVERSES["vanilla"] else []
        given = (draft.command("requirements"), draft.point.knob(*by_universe, "APPEND_REQUIREMENTS"))
        clauses: list[Traced | str] = ["(" + each + ")" for each in given if each]
        tested = _tested(draft, _all_of(clauses)) if clauses else set()
        for add in (_platform, _resources, _custom_resources, _files, _run_as_owner):
            clauses += (each for each in add(draft, tested) if not _is_left_out(draft, each))
        draft.set("Requirements", _all_of(clauses or ["true"]))


def _is_left_out(draft: Draft, clause: Traced | str) -> bool:
    text = clause if isinstance(clause, str) else clause.text
    left_out = draft.request.clauses_left_out
    return bool(left_out) and classad.canonical(text, draft.point.version) in left_out


def _all_of(clauses: list[Traced | str]) -> Traced:
    return sum((Traced.of(" && ") + clause for clause in clauses[1:]), Traced() + clauses[0])


def _tested(draft: Draft, given: Traced) -> set[str]:
    """The attributes of either ad that the text names, for most of which condor_submit adds no test."""
    references = classad.attributes(draft.parse("Requirements", given))
    for each in references:
        if each.name.lower() == "requirements" and draft.point.since((25, 7, 0), backport=(25, 0, 8)):
            raise Refused("Requirements refers to itself", given[each.offset :])
    return {each.name.lower() for each in references}


def _platform(draft: Draft, tested: set[str]) -> _Clauses:
    point, in_container = draft.point, draft.universe in ("docker", "container")
    if draft.universe == "java":
        yield "TARGET.HasJava"
        return
    if "arch" not in tested and (not in_container or point.since((23, 9, 6), backport=(23, 0, 14))):
        yield '(TARGET.Arch == "' + point.knob("ARCH") + '")'
    if draft.universe == "docker":
        yield "TARGET.HasDocker"
    elif draft.universe == "container":
        yield "TARGET.HasContainer"
        image = "docker:" if "DockerImage" in draft.ad else draft.value("ContainerImage")
        if isinstance(image, str):
            misnamed = point.version in ((10, 0, 0), (10, 1, 0)) and image.startswith("docker:")
            yield "TARGET.HasDockerRepo" if misnamed else f"TARGET.Has{image_kind(image)}"
    elif not tested & _NAMES_OF_THE_OS:
        yield '(TARGET.OpSys == "' + point.knob("OPSYS") + '")'


def _resources(draft: Draft, tested: set[str]) -> _Clauses:
    if "RequestDisk" not in draft.ad:
        if "disk" not in tested:
            yield "(TARGET.Disk >= DiskUsage)"
    elif "disk" in tested or _may_exceed(draft, "RequestDisk", 0):
        yield "(TARGET.Disk >= RequestDisk)"
    if _may_exceed(draft, "RequestMemory", 1):
        yield "(TARGET.Memory >= RequestMemory)"
    if "cpus" not in tested and _may_exceed(draft, "RequestCpus", 1):
        yield "(TARGET.Cpus >= RequestCpus)"


def _may_exceed(draft: Draft, name: str, least: int) -> bool:
    """Whether the job has the request, and it is not a plain number up to `least`."""
    attribute = draft.ad.attribute(name)
    if attribute is None or not attribute.is_known:
        return attribute is not None
    tree = draft.parse(name, attribute.written)
    return not (isinstance(tree, Literal) and isinstance(tree.value, int | float) and tree.value <= least)


def _custom_resources(draft: Draft, tested: set[str]) -> _Clauses:
    """A clause for each attribute named RequestSomething, even a site's RequestedWallTime."""
    wanted = draft.point.flag("SUBMIT_GENERATE_CUSTOM_RESOURCE_REQUIREMENTS", True)
    for key, attribute in sorted(draft.ad.attributes.items()):
        tag = key.removeprefix("request")
        if tag == key or len(tag) < 2 or tag[0] == "_" or tag in ("cpus", "disk", "memory", *tested):
            continue
        if not wanted and tag != "gpus":
            continue
        name, resource, value = attribute.name, attribute.name[len("Request") :], draft.value(key)
        is_positive = isinstance(value, int | float) and value is not True and value > 0
        if isinstance(value, str) and value:
            yield attribute.written.becomes(f"regexp({name}, TARGET.{resource})")
        elif is_positive or value is classad.UNDEFINED:
            chosen = f"countMatches(MY.Require{resource},TARGET.Available{resource})"
            supply = chosen if f"Require{resource}" in draft.ad else f"TARGET.{resource}"
            yield attribute.written.becomes(f"({supply} >= {name})")


def _files(draft: Draft, tested: set[str]) -> _Clauses:
    if draft.universe in ("local", "scheduler"):
        return
    mode = str(draft.value("ShouldTransferFiles")).upper()
    cause = draft.ad.attributes["shouldtransferfiles"].written
    if mode == "NO":
        if "filesystemdomain" not in tested:
            yield cause.becomes(_SAME_FILE_SYSTEM)
    elif not tested & {"hasfiletransfer", "hasjobtransferplugins"}:
        needs = ["TARGET.HasFileTransfer"]
        if draft.value("WhenToTransferOutput") == "ON_SUCCESS":
            needs.append('versioncmp(split(TARGET.CondorVersion)[1], "8.9.7") >= 0')
        methods = plugin_methods(draft)
        if methods and draft.point.since((10, 8, 0)):
            draft.set_string("WantTransferPluginMethods", ",".join(methods))
        if "hasfiletransferpluginmethods" not in tested:
            needs += [f'stringListIMember("{each}",TARGET.HasFileTransferPluginMethods)' for each in methods]
        transfer = f"({' && '.join(needs)})"
        may_share = mode == "IF_NEEDED" and "filesystemdomain" not in tested
        yield cause.becomes(f"({_SAME_FILE_SYSTEM} || {transfer})" if may_share else transfer)


def _run_as_owner(draft: Draft, tested: set[str]) -> _Clauses:
    if not draft.point.is_windows or draft.value("RunAsOwner") is not True:
        return
    yield draft.ad.attributes["runasowner"].written.becomes("TARGET.HasWindowsRunAsOwner")
    if draft.credd and "localcredd" not in tested:
        yield '(TARGET.LocalCredd =?= "' + draft.credd + '")'
