"""Job transforms and routes that do not say what their author meant."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.analysis.assignments import WORD, defined_names, used_names, without_strings
from condorlint.analysis.knob_values import UNKNOWN_MACRO, Value
from condorlint.analysis.site_attributes import provided_by
from condorlint.analysis.tracing import span_written_at
from condorlint.checks import Citation, Observed, Problem, config_check
from condorlint.checks.syntax.expressions import Expression
from condorlint.checks.syntax.faults import ValueFault, site_problems
from condorlint.checks.syntax.typed_values import flaw_in
from condorlint.condor.knobs import ALWAYS_IN_JOB, attributes_of, is_builtin, knob
from condorlint.condor.source.macros import Reference, referenced_names, scan
from condorlint.condor.traced import Span
from condorlint.condor.transforms import (
    ASSIGNMENTS,
    BUILT_IN_MACROS,
    ROUTE_OPTIONS,
    Effect,
    Keyword,
    Transform,
    is_read_unexpanded,
    is_transform,
    parse_transform,
)
from condorlint.condor.transforms.evaluated_text import is_readable, leading_expression
from condorlint.model.host import Host
from condorlint.model.remembering import remembered
from condorlint.model.report import Severity
from condorlint.model.settings import Config


class _Kind(NamedTuple):
    daemon: str
    prefix: str
    listings: tuple[str, ...]
    when_it_fails: str


_ROUTE = _Kind("JOB_ROUTER", "JOB_ROUTER_ROUTE_", ("JOB_ROUTER_ROUTE_NAMES",), "the route takes no jobs")
_KINDS = (
    _Kind(
        "SCHEDD", "JOB_TRANSFORM_", ("JOB_TRANSFORM_NAMES",), "the schedd refuses the jobs that it applies to"
    ),
    _ROUTE,
    _Kind(
        "JOB_ROUTER",
        "JOB_ROUTER_TRANSFORM_",
        ("JOB_ROUTER_PRE_ROUTE_TRANSFORM_NAMES", "JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES"),
        "the jobs that it applies to are not routed",
    ),
)
_MACRO_DEFINITIONS = (Keyword.MACRO, Keyword.EVALMACRO)
_EVALUATED = (Keyword.EVALSET, Keyword.EVALMACRO)
_TESTS = (Keyword.IF, Keyword.ELIF, Keyword.EVALMACRO)
_NEED_A_NUMBER = ("INT", "REAL", "CHOICE")
_MOST_STATEMENTS = 200


class TransformInUse(NamedTuple):
    kind: _Kind
    view: Config
    transform: Transform

    @property
    def name(self) -> str:
        return self.transform.setting.name

    @property
    def listed_name(self) -> str:
        return self.name[len(self.kind.prefix) :]

    @property
    def is_route(self) -> bool:
        return self.kind == _ROUTE

    @property
    def as_written(self) -> Value:
        return Value(self.view, self.transform.setting, self.transform.setting.raw, None)


@remembered
def transforms_in_use(host: Host) -> list[TransformInUse]:
    """The site's own transforms and routes that a daemon loads, or that an unseen file may list."""
    found = []
    for kind in _KINDS:
        if not host.may_run(kind.daemon):
            continue
        view = host.seen_by(kind.daemon)
        names = [kind.prefix + name.upper() for each in kind.listings for name in view[each].known_items]
        if host.is_fragment:
            defined = sorted(defined_names(host) - used_names(host))
            names += [name for name in defined if name.startswith(kind.prefix)]
        settings = (view[name] for name in dict.fromkeys(names))
        found += [
            TransformInUse(kind, view, parse_transform(each, host.version))
            for each in settings
            if each.is_site_written and is_transform(each)
        ]
    return found


@remembered
def transform_expressions(host: Host) -> list[Expression]:
    """The expressions of the transforms in use that have no fault as written, with their macros filled in."""
    found = []
    for used in transforms_in_use(host):
        transform, setting = used.transform, used.transform.setting
        if not is_read_unexpanded(setting):
            continue
        value = Value(used.view, setting, _filled_in(host, used.view, setting.raw), None)
        parts = [(None, transform.requirements)] + [
            (each, each.value)
            for each in transform.statements[:_MOST_STATEMENTS]
            if each.keyword in (*ASSIGNMENTS, *_EVALUATED) and not each.fault
        ]
        for statement, part in parts:
            is_evaluated = statement is not None and statement.keyword in _EVALUATED
            if not part or not part.span or (is_evaluated and not is_readable(part.text)):
                continue
            text = _filled_in(host, used.view, part.text)
            text = leading_expression(text, host.version) if is_evaluated else text
            before = _filled_in(host, used.view, setting.raw[: part.span.start])
            found.append(Expression(value, text, len(before), statement))
    return found


def _filled_in(host: Host, view: Config, text: str) -> str:
    """The text with the configuration's macros, and UNKNOWN_MACRO for all that depends on the job."""
    own = _names_given(host, _MACRO_DEFINITIONS) | BUILT_IN_MACROS
    for reference in reversed(list(scan(text, nested=False))):
        setting = view[reference.name]
        is_known = reference.kind == "macro" and reference.name.upper() not in own and not setting.is_redacted
        # The macros behind it may be the transform's own.
        is_known = is_known and own.isdisjoint(referenced_names(setting.raw))
        known = setting.expanded if is_known and "MY." not in setting.raw.upper() else None
        text = text[: reference.start] + (known or UNKNOWN_MACRO) + text[reference.end :]
    return text


def _blame(host: Host, used: TransformInUse, span: Span) -> list[Citation]:
    setting, place = span_written_at(host, used.view, span)
    if place is None:
        return [used.transform.setting]
    return [place, Observed(setting.name, span.line, f"{place.file}:{place.line}")]


@config_check("transform-invalid", lint=True)
def transform_invalid(host: Host) -> Iterator[Problem]:
    for used in transforms_in_use(host):
        effects = {
            Effect.TRANSFORM_FAILS: used.kind.when_it_fails,
            Effect.TRANSFORM_IGNORED: "the whole of it is ignored",
            Effect.STATEMENT_IGNORED: "that line is ignored",
        }
        for fault in used.transform.faults:
            yield Problem(
                f"{used.name} does not parse, so {effects[fault.effect]}: {fault.message}.",
                blame=_blame(host, used, fault.span),
                knobs=[used.name],
                severity=Severity.WARNING if fault.effect is Effect.STATEMENT_IGNORED else None,
                subject=fault.span.line,
            )


@config_check("transform-invalid", lint=True)
def expression_fails(host: Host) -> Iterator[Problem]:
    return site_problems(_failing(host, each) for each in transform_expressions(host))


def _failing(host: Host, expression: Expression) -> ValueFault | None:
    flaw = flaw_in(host, expression.value._replace(text=expression.text))
    # An unknown macro may bring any operator or bracket.
    if flaw is None or (UNKNOWN_MACRO in expression.text and not flaw.parses) or "\n" in expression.text:
        return None
    message = f"has a line that does not work: {flaw.reason}."
    fix = None if flaw.parses else "If a macro there gives text, such as a path, put it in double quotes."
    written = expression.written(host, flaw.offset, flaw.length)
    return ValueFault(expression.value, written, message, fix, Severity.WARNING)


@config_check("transform-invalid", lint=True)
def requirements_as_a_macro(host: Host) -> Iterator[Problem]:
    for used in transforms_in_use(host):
        transform = used.transform
        if transform.requirements or "REQUIREMENTS" in referenced_names(transform.setting.raw):
            continue
        for statement in transform.statements:
            if statement.keyword is Keyword.MACRO and statement.name.upper() == "REQUIREMENTS":
                yield Problem(
                    f"{used.name} applies to every job: with an = sign, {statement.name} is only a macro "
                    "that nothing reads.",
                    blame=_blame(host, used, statement.line[: len(statement.name)].spans[0]),
                    knobs=[used.name],
                    fix="Write REQUIREMENTS and the expression, with no = between them.",
                    subject="requirements",
                )


@config_check("transform-undefined-macro", lint=True)
def transform_undefined_macro(host: Host) -> Iterator[Problem]:
    for used in transforms_in_use(host):
        statements = used.transform.statements
        if any(each.keyword is Keyword.UNREADABLE for each in statements):
            continue
        # A macro that a condition tests is meant to be optional.
        conditions = used.transform.statements_with(Keyword.IF, Keyword.ELIF)
        optional = {word for each in conditions for word in WORD.findall(each.value.text.upper())}
        if used.kind.daemon == "JOB_ROUTER":
            # The transforms around all routes read them, and only some routes set them.
            optional |= ROUTE_OPTIONS
        for statement in (each for each in statements if each.keyword not in (Keyword.IF, Keyword.ELIF)):
            for reference in scan(statement.value.text, nested=False):
                if reference.name.upper() in optional or not _is_undefined(host, used.view, reference):
                    continue
                # Another file may define it, and an empty string may be meant.
                is_quoted = without_strings(statement.value.text)[reference.start] != "$"
                may_be_meant = host.is_fragment or (is_quoted and not reference.function)
                if _is_attribute(host, reference.name) or not may_be_meant:
                    span = statement.value[reference.start : reference.end].spans[0]
                    yield _undefined(host, used, reference, span)


@config_check("transform-undefined-macro", lint=True)
def attribute_may_be_missing(host: Host) -> Iterator[Problem]:
    """Macro functions on an attribute of the job, which take the name itself where a job lacks it."""
    for used in transforms_in_use(host):
        for statement in used.transform.statements:
            for reference in scan(statement.value.text, nested=False):
                scope, _, name = reference.name.upper().partition(".")
                if (
                    scope != "MY"
                    or reference.function in ("", "EVAL", "SUBSTR")
                    or expects_attribute(host, used, name)
                ):
                    continue
                span = statement.value[reference.start : reference.end].spans[0]
                ends_daemon = reference.function in _NEED_A_NUMBER
                # The jobs that the transform picks by another attribute may all have this one.
                is_sure = not host.is_fragment and (ends_daemon or not used.transform.requirements)
                result = "the daemon exits" if ends_daemon else f"the text {reference.name} is inserted"
                yield Problem(
                    f"{used.name} reads {span.text} with no test that the job has it. Where it does not, {result}.",
                    blame=_blame(host, used, span),
                    knobs=[used.name],
                    fix=f"Put the line under `if defined {reference.name}`.",
                    severity=None if is_sure else Severity.INFO,
                    subject=name,
                )


def expects_attribute(host: Host, used: TransformInUse, name: str) -> bool:
    """Whether every job has the attribute, the site gives it, or the transform tests for it."""
    transform = used.transform
    tests = [each.value.text for each in transform.statements_with(*_TESTS)]
    tests.append(transform.requirements.text if transform.requirements else "")
    is_tested = name.upper() in WORD.findall(" ".join(tests).upper().replace(".", " "))
    return is_tested or name.lower() in attributes_of(ALWAYS_IN_JOB) or name in provided_by(host)


def _is_undefined(host: Host, view: Config, reference: Reference) -> bool:
    name = reference.name.upper()
    # $EVAL(Name) takes a name that is no macro as an attribute of the job.
    if name not in reference.names or reference.default is not None or reference.function == "EVAL":
        return False
    if not WORD.fullmatch(name) or name in BUILT_IN_MACROS or name in _names_given(host, _MACRO_DEFINITIONS):
        return False
    return not (name in view or name in defined_names(host) or is_builtin(name) or knob(name))


def _is_attribute(host: Host, name: str) -> bool:
    return name.lower() in attributes_of("job") or name.upper() in _names_given(host, ASSIGNMENTS)


def _undefined(host: Host, used: TransformInUse, reference: Reference, span: Span) -> Problem:
    name = reference.name
    ends_daemon = reference.function in _NEED_A_NUMBER
    if ends_daemon:
        result = "the daemon exits when it comes to that line"
    elif reference.function in ("", "SUBSTR"):
        result = "it expands to nothing"
    else:
        result = "the name itself is inserted"
    with_scope = span.text.replace(f"({name}", f"(MY.{name}", 1)
    return Problem(
        f"{used.name} reads {span.text}, but no macro is named {name}, so {result}.",
        blame=_blame(host, used, span),
        knobs=[used.name],
        fix=f"Write {with_scope} to read the job's attribute." if _is_attribute(host, name) else None,
        severity=Severity.ERROR if ends_daemon else None,
        subject=name.upper(),
    )


def _names_given(host: Host, keywords: tuple[Keyword, ...]) -> set[str]:
    """The names that such statements give in any transform, since each sees what earlier ones left."""
    return {name for keyword, name in _statement_names(host) if keyword in keywords}


@remembered
def _statement_names(host: Host) -> set[tuple[Keyword, str]]:
    settings = (each for _, each in host.configured() if is_transform(each))
    transforms = (parse_transform(each, host.version) for each in settings)
    return {(each.keyword, each.name.upper()) for transform in transforms for each in transform.statements}
