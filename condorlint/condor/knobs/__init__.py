"""Facts about HTCondor's knobs, templates and ad attributes, looked up in any letter case."""

from condorlint.condor.knobs.attributes import (
    ALWAYS_IN_JOB,
    ALWAYS_IN_MACHINE,
    attributes_of,
    is_attribute,
    suggest_attribute,
)
from condorlint.condor.knobs.behaviour import Action, Change, Trait, change_needs, traits
from condorlint.condor.knobs.catalogue import Kind, Knob, is_builtin, knob, knob_names
from condorlint.condor.knobs.series import newer_than_facts, newest_version
from condorlint.condor.knobs.suggestions import fits_pattern, suggest
from condorlint.condor.knobs.templates import all_templates, is_template_name, suggest_template, template
