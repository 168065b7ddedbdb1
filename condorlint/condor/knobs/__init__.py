"""Facts about HTCondor's knobs, templates and ad attributes, looked up in any letter case."""

from condorlint.condor.knobs.attributes import (
    ALWAYS_IN_JOB,
    ALWAYS_IN_MACHINE,
    attributes_of,
    is_attribute,
    job_attributes,
    suggest_attribute,
)
from condorlint.condor.knobs.behaviour import Action, Change, Trait, change_needs, traits
from condorlint.condor.knobs.catalogue import Kind, Knob, is_builtin, knob, knob_names
from condorlint.condor.knobs.series import newer_than_facts, newest_version
from condorlint.condor.knobs.suggestions import fits_pattern, suggest
from condorlint.condor.knobs.templates import all_templates, is_template_name, suggest_template, template

__all__ = [
    "ALWAYS_IN_JOB",
    "ALWAYS_IN_MACHINE",
    "Action",
    "Change",
    "Kind",
    "Knob",
    "Trait",
    "all_templates",
    "attributes_of",
    "change_needs",
    "fits_pattern",
    "is_attribute",
    "is_builtin",
    "is_template_name",
    "job_attributes",
    "knob",
    "knob_names",
    "newer_than_facts",
    "newest_version",
    "suggest",
    "suggest_attribute",
    "suggest_template",
    "template",
    "traits",
]
