"""Whether a job's files are transferred, or lie on a shared file system."""

from __future__ import annotations

import re

from condorlint.condor.submit.draft import Draft, Refused
from condorlint.condor.traced import Traced

_SHOULD = {"YES": "YES", "TRUE": "YES", "NO": "NO", "FALSE": "NO", "IF_NEEDED": "IF_NEEDED"}
_WHEN = ("ON_EXIT", "ON_EXIT_OR_EVICT", "ON_SUCCESS")
_URL_SCHEME = re.compile(r"(?:^|,)\s*(?:[\w.+-]+\+)?([A-Za-z][\w.-]*)://")


def set_file_transfer(draft: Draft) -> None:
    should = draft.command("should_transfer_files") or _in_ad(draft, "ShouldTransferFiles")
    is_default = not should
    if is_default:
        should = draft.point.knob("SUBMIT_DEFAULT_SHOULD_TRANSFER_FILES")
        should = should if should.text.upper() in _SHOULD else Traced.of("IF_NEEDED")
    when = draft.command("when_to_transfer_output") or _in_ad(draft, "WhenToTransferOutput")
    mode, moment = _SHOULD.get(should.text.upper()), when.text.upper() or "ON_EXIT"
    if mode is None:
        raise Refused("should_transfer_files must be YES, NO or IF_NEEDED", should)
    if moment not in _WHEN:
        raise Refused(f"when_to_transfer_output must be one of {', '.join(_WHEN)}", when)
    if mode == "NO" and (when or is_default or draft.command("transfer_input_files")):
        raise Refused("should_transfer_files is NO, but the job is set to transfer files", should)
    if (mode, moment) == ("IF_NEEDED", "ON_EXIT_OR_EVICT"):
        if not is_default:
            raise Refused("ON_EXIT_OR_EVICT needs should_transfer_files = YES", should + when)
        mode = "YES"
    draft.set_string("ShouldTransferFiles", should.becomes(mode))
    if mode != "NO":
        draft.set_string("WhenToTransferOutput", when.becomes(moment))
    if inputs := draft.command("transfer_input_files"):
        draft.set_string("TransferInput", ",".join(each.strip() for each in inputs.text.split(",")))
    if mode != "YES" and "FileSystemDomain" not in draft.ad:
        with draft.or_unknown("FileSystemDomain"):
            draft.set_string("FileSystemDomain", draft.point.knob("FILESYSTEM_DOMAIN"))


def _in_ad(draft: Draft, name: str) -> Traced:
    attribute, value = draft.ad.attribute(name), draft.value(name)
    return attribute.written.becomes(value) if attribute and isinstance(value, str) else Traced()


def plugin_methods(draft: Draft) -> list[str]:
    """The schemes of the URLs that the job fetches."""
    files = f"{draft.command('transfer_input_files').text},{draft.command('container_image').text}"
    return sorted(set(_URL_SCHEME.findall(files)) - {"docker", "oras"})
