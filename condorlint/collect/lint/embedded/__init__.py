"""Takes configuration out of the templates, scripts and YAML files that carry it, without running them."""

from __future__ import annotations

from condorlint.collect.lint.embedded.extracts import Extract, extracts_of
from condorlint.collect.lint.embedded.languages import (
    config_language_of,
    language_of,
    without_template_suffix,
)
from condorlint.collect.lint.embedded.regions import Region, regions_of
from condorlint.collect.lint.embedded.tags import BrokenTemplate


def as_template(path: str, text: str) -> list[Extract]:
    """The whole file and then the branches that it cannot hold, or nothing if the file has no tags."""
    language = config_language_of(path, text)
    tags = list(language(text)) if language else []
    return extracts_of(text, Region(path, ((0, len(text)),)), tags) if tags else []


def embedded_in(path: str, text: str) -> list[Extract]:
    """The here-documents, YAML blocks and long strings of a file, whatever they hold."""
    language = language_of(path, text)
    tags = list(language(text)) if language else []
    regions = regions_of(without_template_suffix(path), text, tags)
    return [extract for region in regions for extract in extracts_of(text, region, tags)]
