"""Lines that look like an assignment and do something else."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.assignments import (
    ConfigLine,
    defined_names,
    is_deferred,
    lines,
    skipped_lines,
    used_names,
    without_strings,
)
from condorlint.analysis.reading import documents
from condorlint.analysis.site_attributes import advertised_names
from condorlint.checks import Evidence, Location, Problem, config_check
from condorlint.checks.edits import replacing, row_of
from condorlint.checks.syntax.faults import line_problem
from condorlint.checks.syntax.typed_values import unreadable_knobs
from condorlint.condor.knobs import Kind, is_attribute, knob, template
from condorlint.condor.source import Continuation, Else
from condorlint.model.host import Host
from condorlint.model.report import Severity
from condorlint.model.settings import plain_name

_ASSIGNS = re.compile(r"(?<![\w.])([\w.]{1,300})([ \t]*)(?:=(?![=?!<>])|@=)([ \t]?)", re.ASCII)
_DIRECTIVE = re.compile(
    r"(?:use\s+\w+|include(?:\s+\w+)*)\s*:|(?:endif|else)$|if\s+(?:defined|version)\b", re.I
)
_JOINED_USE = re.compile(r"use\s+(?:ROLE|FEATURE|POLICY|SECURITY)\s*:\s*\w+", re.I)
# Their values are made of `key=value` pairs.
_PAIRS = re.compile(
    r"SLOT_TYPE_\d+|.*(?:REMAPS?|MAPPING|CHROOT|METRICS|_URL|_DN|_ISSUER|DAEMON_NAME|REGEXP?|WINREG)"
)
_CATEGORIES = ("ROLE", "FEATURE", "POLICY", "SECURITY")


def _is_nested(text: str) -> bool:
    """Whether a bracket or string is open at the end of this blanked text."""
    return text.count('"') % 2 == 1 or sum(map(text.count, "[({")) > sum(map(text.count, "])}"))


def _takes_pairs(line: ConfigLine) -> bool:
    facts = knob(line.name)
    if facts is not None and facts.kind is not Kind.TEXT and facts.kind is not Kind.PATH:
        return False
    return line.is_for_a_program or is_deferred(line.name) or bool(_PAIRS.fullmatch(plain_name(line.name)))


def _is_knob(word: str) -> bool:
    return knob(word) is not None and word.isupper()


def _is_awaited(host: Host, word: str) -> bool:
    """Whether something uses the name, and nothing defines it."""
    name = plain_name(word)
    return name not in defined_names(host) and (name in used_names(host) or name in advertised_names(host))


@config_check("bad-continuation", needs=Evidence.SOURCES, lint=True)
def bad_continuation(host: Host) -> Iterator[Problem]:
    for line in lines(host):
        for each in () if line.is_block else line.assignment.continuations:
            place = Location(line.file, each.line, each.column)
            if each.follows == "comment":
                unreadable = unreadable_knobs(host, line.name)
                yield line_problem(
                    line,
                    place,
                    f"{line.name} continues into a comment. HTCondor adds the comment's last character, "
                    f"{each.joined_character!a}, to the value and ends it there.{unreadable.sentence}",
                    also=unreadable.knobs,
                    fix="Move the comment above the assignment, or end it with a backslash too.",
                    subject="comment",
                )
            elif each.follows == "text" and (lost := _swallowed(host, line, each)) is not None:
                yield line_problem(
                    line,
                    place,
                    f"The backslash at the end of {line.name} pulls the next line into its value, so "
                    f"{line.name} is wrong and {f'{lost} is not set' if lost else 'that line is not obeyed'}.",
                    also=[*filter(None, [lost]), *unreadable_knobs(host, line.name).knobs],
                )


def _swallowed(host: Host, line: ConfigLine, continuation: Continuation) -> str | None:
    """The knob that the next line meant to set, or "" for a directive."""
    if _DIRECTIVE.match(continuation.next_text):
        return None if is_deferred(line.name) else ""
    match = _ASSIGNS.match(continuation.next_text)
    if match is None or is_deferred(line.name):
        return None
    name, spaced = match[1], bool(match[2] and match[3])
    offset = next((each.offset for each in line.assignment.pieces if each.line > continuation.line), 0)
    before = without_strings(line.value[:offset])
    if _is_nested(before):
        return name if spaced and _is_knob(name) and "_" in name and "[" not in before else None
    if _takes_pairs(line):
        is_resource = plain_name(line.name).startswith("SLOT_TYPE") and "_" not in name
        return name if spaced and not is_resource and (_is_knob(name) or _is_awaited(host, name)) else None
    if before.rstrip().endswith(("&&", "||")) and not _is_knob(name):
        return None  # This is a comparison with = in the place of ==.
    is_free_text = knob(line.name) is None and not _is_knob(name) and not _is_awaited(host, name)
    return None if is_free_text and (not spaced or "=" in before or ";" in continuation.next_text) else name


@config_check("pseudo-assignment", needs=Evidence.SOURCES, lint=True)
def pseudo_assignment(host: Host) -> Iterator[Problem]:
    for line in lines(host):
        if problem := _statement_as_macro(host, line) or _wrong_operator(host, line) or _joined(host, line):
            yield problem
    for file, parsed in documents(host):
        for each in parsed.statements:
            is_else_if = isinstance(each, Else) and re.match(r"if\b", each.junk.strip(), re.I)
            if is_else_if and not any((file, arm.line) in skipped_lines(host) for arm in each.branches):
                yield Problem(
                    "HTCondor reads `else if` as a plain else, so these settings apply whatever the "
                    "condition says.",
                    blame=[Location(file, each.line, each.column, len("else if"))],
                    fix="Write elif.",
                    subject=file,
                )


@config_check("pseudo-assignment", needs=Evidence.SOURCES, lint=True)
def bare_carriage_return(host: Host) -> Iterator[Problem]:
    for source in host.sources:
        text = source.text or ""
        if "\r" in text and "\0" not in text and (match := re.search(r"\r[ \t]*\S", text)):
            number = text.count("\n", 0, match.start()) + 1
            on_it = (
                line for line in lines(host) if (line.file, line.assignment.line) == (source.name, number)
            )
            yield Problem(
                "A carriage return alone does not end a line for HTCondor, so the settings after it are read "
                "as part of this line and are not set.",
                blame=[Location(source.name, number, match.start() - text.rfind("\n", 0, match.start()))],
                knobs=[line.name for line in on_it],
                fix="Save the file with LF or CRLF line ends.",
                subject=source.name,
            )


def _statement_as_macro(host: Host, line: ConfigLine) -> Problem | None:
    """The problem of `ROLE = Execute` or `include = FILE`, where the macro is no label and nothing uses it."""
    key = line.name.upper()
    category = key.removeprefix("USE_")
    if line.name == "include" and line.value:
        meant = f"include : {line.value}"
    elif category in _CATEGORIES and _names_unused_template(host, category, line.value):
        meant = f"use {category} : {line.value}"
    else:
        return None
    # Beside a fragment, other files may use the macro.
    is_doubtful = host.is_fragment and key in _CATEGORIES and line.assignment.operator != ":"
    use = re.compile(rf"(?:\(|\bdefined\s+){key}\b", re.I)
    is_used = key in advertised_names(host) or any(use.search(source.text or "") for source in host.sources)
    if is_doubtful or is_used or host.config_error:
        return None
    message = f"This line only sets a macro called {line.name}, which nothing uses."
    return line_problem(line, line.start, message, severity=Severity.WARNING, fix=f"Write `{meant}`.")


def _names_unused_template(host: Host, category: str, value: str) -> bool:
    facts = template(category, re.split(r"[\s,(]", value)[0])
    if facts is None:
        return False
    if facts.daemons:
        return not all(map(host.runs, facts.daemons))
    return not facts.sets <= defined_names(host)


def _wrong_operator(host: Host, line: ConfigLine) -> Problem | None:
    name, operator, junk = line.name, line.assignment.operator, line.assignment.junk.strip()
    if name.lower() == "use" and (junk or line.value.upper().startswith(_CATEGORIES)):
        message = f"`use {junk} =` only sets a macro called {name}. The template is not applied."
        fix = f"Write a colon: use {junk} : {line.value}" if junk else f"Write: use {line.value}"
        return line_problem(line, line.start, message, fix=fix, subject=line.value)
    if operator.startswith("+") and not line.assignment.appends:
        message = f"Before HTCondor 25.11, {operator} replaces the value, so {name} loses all that it held."
        fix = f"Write {name} = $({name}) {operator[1:-1]}".rstrip() + f" {line.value}"
        return line_problem(line, line.start, message, fix=fix)
    if line.value.startswith("=") and not line.is_block and knob(name) and not _takes_pairs(line):
        message = f"HTCondor has no {operator}= for settings, so the value of {name} starts with an = sign."
        also = unreadable_knobs(host, name).knobs
        return line_problem(line, line.at(0), message, also=also, fix="Write a single =.")
    if name.lower() in ("export", "set", "setenv", "define") and junk.isascii() and junk:
        message = f"HTCondor has no `{name}`. This line sets a macro called {name}, and {junk} is not set."
        return line_problem(line, line.start, message, also=[junk], fix=f"Remove the word {name}.")
    if junk.isascii() and junk:
        meant = f"{name}_{'_'.join(junk.split())}"
        fix = f"Write {meant}." if knob(meant) else "Leave one name, and nothing else, before the = sign."
        message = f"HTCondor ignores `{junk}` on this line, and sets {name} to the value."
        return line_problem(line, line.start, message, also=[meant] if knob(meant) else [], fix=fix)
    if operator == ":" and name.upper() != "RUNBENCHMARKS":  # HTCondor still accepts that one in silence.
        message = f"{name} is set with a colon, an obsolete form that makes every tool print a warning."
        row = row_of(host, line.file, line.assignment.line)
        column = row.find(":", line.assignment.column - 1 + len(name)) + 1
        colon = Location(line.file, line.assignment.line, column or None)
        edits = replacing(colon, ":", "=", is_safe=True)
        return line_problem(
            line, line.start, message, severity=Severity.WARNING, fix="Write = instead.", edits=edits
        )
    return None


def _joined(host: Host, line: ConfigLine) -> Problem | None:
    """The problem of two lines that became one, as when a template's tag eats the line break."""
    if "\r" in line.value or not re.search("[=:]", line.value) or line.is_block or is_deferred(line.name):
        return None
    text = without_strings(line.value).partition("#")[0][:5000]
    found = next(_second_names(host, line, text), None)
    if found is None and (use := _JOINED_USE.search(text)):
        found = use.start(), use[0]
    if found is None:
        return None
    offset, second = found
    is_name = " " not in second
    return line_problem(
        line,
        line.at(offset, len(second)),
        f"Two lines have run together. {line.name} takes all the rest as its value, and "
        + (f"{second} is not set." if is_name else f"`{second}` is not applied."),
        also=[*[second] * is_name, *unreadable_knobs(host, line.name).knobs],
        fix=f"Start a new line before {second}. If a template writes this file, look for a tag that eats "
        "the line break.",
    )


def _second_names(host: Host, line: ConfigLine, text: str) -> Iterator[tuple[int, str]]:
    line_starts = {piece.offset for piece in line.assignment.pieces[1:]}
    facts, pairs = knob(line.name), _takes_pairs(line)
    is_expression = facts is None or facts.kind is Kind.EXPRESSION
    for match in _ASSIGNS.finditer(text):
        word, before, spaced = match[1], text[: match.start()].rstrip(), bool(match[2] and match[3])
        if match.start() in line_starts or _is_nested(before) or (pairs and not spaced):
            continue
        follows_operator = before.endswith(tuple("&|!<>=?:+"))
        if is_expression and (follows_operator or word.upper().startswith(("MY.", "TARGET."))):
            continue  # This is a comparison with = in the place of ==.
        # The longest ending of the word that is a name: the first value may run right into it.
        for cut in range(len(word) - 2):
            name = word[cut:]
            if not name[0].isalpha() or (not before and cut == 0 and is_attribute(name)):
                continue
            is_knob = _is_knob(name) and ("_" in name or (spaced and not pairs))
            stands_out = (spaced and not cut) or (name[0].isupper() and bool(spaced or cut or before))
            if "." in name and not re.match(r"[A-Z_]+\.[A-Z]", name):
                continue
            if (is_knob and not (cut and is_attribute(word))) or (stands_out and _is_awaited(host, name)):
                yield match.start() + cut, name
                break
        else:
            is_plain_knob = facts is not None and not is_expression
            if spaced and not pairs and (before.endswith('"') or is_plain_knob):
                stands_alone = text[match.start() - 1 : match.start()] in (" ", "\t", '"')
                tail = None if stands_alone else re.search(r"(?<=[a-z0-9])[A-Z][A-Za-z0-9_]*$", word)
                if before or tail:
                    yield (match.start() + tail.start(), tail[0]) if tail else (match.start(), word)
