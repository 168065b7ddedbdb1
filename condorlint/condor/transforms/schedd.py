"""The transforms that a schedd applies to each new job."""

from __future__ import annotations

from condorlint.condor.job_ad import JobAd, Reason, Submission
from condorlint.condor.macro_chain import with_its_macros
from condorlint.condor.traced import Span
from condorlint.condor.transforms.classad_form import CLASSAD_FORM_REMOVED_IN, is_classad_form
from condorlint.condor.transforms.interpreter import Interpreter
from condorlint.condor.transforms.parser import parse_transform
from condorlint.condor.transforms.statements import ATTRIBUTE_NAME, Transform
from condorlint.model.host import Version
from condorlint.model.settings import Config


def _transforms(view: Config, version: Version | None, knobs: str = "JOB_TRANSFORM") -> list[Transform]:
    """Return the listed transforms that are defined, in order, or raise UnknownEvidence."""
    names = (name for name in view[f"{knobs}_NAMES"].items if name.upper() != "NAMES")
    settings = [setting for name in names if (setting := view[f"{knobs}_{name}"]).raw.strip()]
    if version is None or version >= CLASSAD_FORM_REMOVED_IN:
        settings = [setting for setting in settings if not is_classad_form(setting)]
    return [parse_transform(setting, version) for setting in settings]


def apply_transforms(
    ad: JobAd, view: Config, version: Version | None, knobs: str = "JOB_TRANSFORM"
) -> Submission:
    """The ad as the schedd's transforms leave it, with a refusal if one of them fails."""
    names = view[f"{knobs}_NAMES"]
    if names.expanded is None or names.is_redacted:
        return Submission(ad, doubts=(Reason("the list of transforms is not known", Span.whole(names)),))
    interpreter = Interpreter(ad, view, version)
    refusal = None
    for transform in _transforms(view, version, knobs):
        if refusal := interpreter.apply(transform):
            break
    return Submission(interpreter.ad, refusal, tuple(interpreter.doubts))


def attributes_read(view: Config, version: Version | None) -> frozenset[str]:
    """The lower-case words in the transforms, which cover all attributes but those that only a /pattern/ names."""
    texts = []
    for transform in _transforms(view, version):
        texts += [each.raw for each in with_its_macros(view, transform.setting)]
        texts += [statement.name for statement in transform.statements]
    return frozenset(ATTRIBUTE_NAME.findall(" ".join(texts).lower()))
