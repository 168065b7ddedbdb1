"""Which template language a file is in, by its name and content."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.collect.lint.embedded import tags
from condorlint.collect.lint.embedded.tags import Language, Tag
from condorlint.condor.source.content import is_knob

_BY_SUFFIX: dict[str, Language] = {
    **dict.fromkeys((".j2", ".jinja", ".jinja2"), tags.jinja),
    **dict.fromkeys((".erb", ".epp"), tags.erb),
    ".gotmpl": tags.go,
    ".tftpl": tags.terraform,
    **dict.fromkeys((".template", ".templ", ".tmpl", ".tpl", ".in", ".envsubst"), tags.variables),
}
# The first that fits decides. A ClassAd list of lists, such as {{1, 2}, {3}} or {{"a"}}, is no tag.
_BY_CONTENT: tuple[tuple[Language, str], ...] = (
    (tags.erb, r"<%[-=# ].*%>"),
    (tags.jinja, r"\{%[-+]?\s*[a-z][^{}]*%\}"),
    (tags.go, r"\{\{-?\s*(?:[.$]\w|(?:if|range|with|include|template|toYaml) [^|}]|end\s*-?\}\})"),
    (tags.double_braces, r"\{\{-?\s*(?:[A-Za-z_(']|\"[^{}|]*\|)[^{}]*\}\}|\{#\s[^{}]*#\}"),
    (tags.terraform, r"%\{~?\s*(?:if|for) "),
)
# A lone ${NAME} is more often a slip for $(NAME). These are not: in a name, with a default, or as all of NAME's value.
_SHELL_VARIABLE = re.compile(
    r"(?m)^[ \t]*[\w.]*\$\{\w+\}[\w.]*[ \t]*=|\$\{\w+:-|^[ \t]*(\w+) *= *\$\{\1\}\s*$"
)
_BRACED_NAME = re.compile(r"\$\{([A-Za-z_][\w.]*)\}")
_MARKED_VALUE = re.compile(r"=[ \t]*(?:@[A-Z_]\w+@|@@\w+@@|__[A-Z]\w*__)\s")
_COMMENT = re.compile(r"(?m)^[ \t]*#.*")


def _suffix(name: str) -> str:
    return "." + name.rpartition(".")[2].lower()


def without_template_suffix(name: str) -> str:
    return name.rpartition(".")[0] if _suffix(name) in _BY_SUFFIX else name


def language_of(name: str, text: str) -> Language | None:
    """The file's template language, for which a tag in a comment, such as Ansible's banner, does not count."""
    named = tags.terraform if _suffix(name) == ".tf" else _BY_SUFFIX.get(_suffix(name))
    if named not in (None, tags.variables):
        return named
    code = _COMMENT.sub("", text)
    found = next((language for language, sign in _BY_CONTENT if re.search(sign, code)), named)
    if found is None and _MARKED_VALUE.search(code):
        return tags.markers
    return found


def config_language_of(name: str, text: str) -> Language | None:
    """The language of a file that is taken for configuration as a whole, and so is no script."""
    language = language_of(name, text)
    code = _COMMENT.sub("", text)
    # Terraform's variables are in lower case, unlike those of a daemon's environment.
    has_variables = _SHELL_VARIABLE.search(code) or any(name.islower() for name in _foreign_names(code))
    return tags.braced_variables if language in (None, tags.markers) and has_variables else language


def yaml_block(text: str) -> Iterator[Tag]:
    """The ${NAME} tags of a YAML block, which Terraform, Compose, CloudFormation and envsubst all fill in."""
    code = _COMMENT.sub("", text)
    return tags.braced_variables(text) if _SHELL_VARIABLE.search(code) or _foreign_names(code) else iter(())


def _foreign_names(code: str) -> set[str]:
    """The names in ${ } that are neither knobs nor set in this text, and so are no slips for $( )."""
    assigned = {line.partition("=")[0].strip() for line in code.splitlines()}
    return {name for name in _BRACED_NAME.findall(code) if name not in assigned and not is_knob(name)}
