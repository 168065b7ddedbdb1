"""Read documents in order, as HTCondor would, without running anything or opening any file."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from heapq import merge
from typing import NamedTuple

from condorlint.condor.source.branches import BranchStack, State
from condorlint.condor.source.conditions import InvalidCondition, decide
from condorlint.condor.source.document import (
    Assignment,
    Document,
    Elif,
    Else,
    Endif,
    ErrorKind,
    If,
    Include,
    ParseError,
    Statement,
    Use,
)
from condorlint.condor.source.expansion import CharacterBudget, Lookup, Unknown, expand
from condorlint.condor.source.grammar import name_fault, quote
from condorlint.condor.source.limits import (
    MAX_CHARACTERS,
    MAX_CHARACTERS_READ,
    MAX_INCLUDE_DEPTH,
    MAX_STATEMENTS_READ,
)
from condorlint.condor.source.macros import NAME
from condorlint.condor.source.parser import parse
from condorlint.condor.source.table import MacroTable, Value
from condorlint.condor.source.templates import applications, fill_arguments
from condorlint.model.host import Version


class Missing(Exception):
    """A callback raises this when it knows that the file or template does not exist."""


@dataclass(frozen=True, slots=True)
class Step:
    """A statement in reading order."""

    path: str
    statement: Statement
    state: State  # for if, elif and else: of the arm that it opens
    line: int  # in the file; inside a template, that of the `use`
    # The innermost, as "ROLE:Execute". The statement's own lines are then the template's.
    template: str | None


@dataclass(frozen=True, slots=True)
class Setting(Step):
    statement: Assignment
    name: str  # with its macros expanded, where they are known
    raw: str  # after self-references; as written when skipped
    certain: bool  # false when `raw` is a guess, because an earlier value is unknown


@dataclass(frozen=True, slots=True)
class Failure:
    path: str
    error: ParseError
    certain: bool  # false in an undecided branch


@dataclass(frozen=True)
class Reading:
    steps: tuple[Step, ...]
    failures: tuple[Failure, ...]  # the documents' own errors, and those that only reading shows
    gaps: tuple[Step, ...]  # statements whose effects are unknown
    raw: Mapping[str, str]  # by upper-cased name; it counts undecided branches as taken
    lookup: Lookup  # the final values and defaults, for expand(); None for what is not certain

    @property
    def settings(self) -> tuple[Setting, ...]:
        return tuple(step for step in self.steps if isinstance(step, Setting))


class _Frame(NamedTuple):
    path: str
    depth: int = 0
    template: str | None = None
    use: Statement | None = None


class _Stop(Exception):
    pass


class Reader:
    """Reads one file after another, so that the values so far can choose the next."""

    # `default(NAME)` gives the value before any file is read, or "" if there is none.
    # `include(target, including_path)` gives a file, and is never asked about a program.
    # `template(category, name)` gives a template's body. These two may raise Missing.
    # Each may give None for "unknown".

    def __init__(
        self,
        *,
        version: Version | None = None,
        default: Lookup = lambda name: None,
        include: Callable[[str, str], tuple[str, Document] | None] = lambda target, parent: None,
        template: Callable[[str, str], str | None] = lambda category, name: None,
    ) -> None:
        self._version, self._include_file, self._template_body = version, include, template
        self._budget = CharacterBudget(MAX_CHARACTERS_READ)
        self._table = MacroTable(default, self._budget)
        self._steps: list[Step] = []
        self._failures: list[Failure] = []
        self._gaps: list[Step] = []
        self._count = 0
        self._stopped = False

    def read(self, path: str, document: Document) -> None:
        try:
            if not self._stopped:
                self._document(document, _Frame(path), "taken")
        except _Stop:
            self._stopped = True
            self._table.forget()

    def read_all(self, sources: Iterable[tuple[str, Document]]) -> Reading:
        for path, document in sources:
            self.read(path, document)
        return self.result()

    def expand(self, raw: str) -> str | None:
        return expand(raw, self._table.lookup, self._budget)

    def result(self) -> Reading:
        failures = tuple(dict.fromkeys(self._failures))
        return Reading(tuple(self._steps), failures, tuple(self._gaps), self._table.raw, self._table.lookup)

    def _fail(
        self, frame: _Frame, at: Statement | ParseError, state: State, kind: ErrorKind, message: str
    ) -> None:
        if state != "skipped":
            place = frame.use or at
            message = f"in {frame.template}: {message}" if frame.template else message
            error = ParseError(place.line, place.column, kind, message)
            self._failures.append(Failure(frame.path, error, state == "taken"))

    def _document(self, document: Document, frame: _Frame, outer: State) -> None:
        stack = BranchStack(outer)
        for error in document.errors:
            self._fail(frame, error, outer, error.kind, error.message)
            if error.kind in ("too-large", "too-deep"):
                self._table.forget()
        self._count += len(document.errors)
        invalid = {error.line for error in document.errors if error.kind == "bad-condition"}
        statements: Iterable[Statement | ParseError] = document.statements
        for item in merge(statements, document.conditional_errors, key=lambda item: item.line):
            self._count += 1
            if isinstance(item, ParseError):
                if item.kind != "bad-condition":  # each condition is judged when it is reached
                    self._fail(frame, item, stack.state, item.kind, item.message)
                continue
            try:
                if self._count > MAX_STATEMENTS_READ or self._budget.left < 0:
                    raise Unknown
                if isinstance(item, If | Elif | Else):
                    self._enter_arm(item, frame, stack, reported=item.line in invalid)
                self._statement(item, frame, stack)
            except Unknown:
                message = "the configuration grows past condorlint's limits here, so the rest was not read"
                self._fail(frame, item, "taken", "too-large", message)
                raise _Stop from None

    def _enter_arm(self, arm: If | Elif | Else, frame: _Frame, stack: BranchStack, *, reported: bool) -> None:
        if isinstance(arm, If):
            stack.open()
        holds: bool | None = isinstance(arm, Else) or None
        if not isinstance(arm, Else) and stack.next_arm != "skipped" and not reported:
            self._budget.spend(len(arm.condition))
            try:
                holds = decide(arm.condition, self._version, self._expand_condition, self._is_defined)
            except InvalidCondition as invalid:
                message = f"{quote(arm.condition)} is not a valid condition: {invalid}"
                self._fail(frame, arm, stack.next_arm, "bad-condition", message)
        stack.enter_arm(holds)

    def _expand_condition(self, condition: str) -> str | None:
        text = self.expand(condition)
        self._budget.spend(20 * len(text or ""))  # it is then examined a character at a time
        return text

    def _is_defined(self, name: str) -> bool | None:
        if not name.startswith("use "):
            value = self._table.lookup(name)
            return None if value is None else bool(value)
        category, _, template = name[4:].partition(":")
        try:
            return True if template and self._template_body(category, template) is not None else None
        except Missing:
            return False

    def _statement(self, statement: Statement, frame: _Frame, stack: BranchStack) -> None:
        if isinstance(statement, Endif):
            stack.close()
        step = Step(frame.path, statement, stack.state, (frame.use or statement).line, frame.template)
        if isinstance(statement, Assignment):
            self._assign(statement, step, frame)
            return
        self._steps.append(step)
        if isinstance(statement, Include) and step.state != "skipped":
            self._include(statement, step, frame)
        elif isinstance(statement, Use) and step.state != "skipped":
            self._use(statement, step, frame)

    def _gap(self, step: Step) -> None:
        self._gaps.append(step)
        self._table.forget()

    def _assign(self, assignment: Assignment, step: Step, frame: _Frame) -> None:
        name, value = None, Value(assignment.value, True)
        if step.state == "skipped":
            if line := assignment.unbalanced_line:
                message = f"a skipped branch has no blocks, so HTCondor takes line {line} for a conditional"
                self._fail(frame, assignment, "taken", "skipped-block", message)
        elif (name := self.expand(assignment.name)) is None:
            self._gap(step)
        elif not NAME.fullmatch(name):
            self._fail(frame, assignment, step.state, "illegal-name", name_fault(name))
        else:
            value = self._table.result_of(name, assignment)
            if len(value.raw) > MAX_CHARACTERS:
                raise Unknown
            self._table.set(name, Value(value.raw, value.certain and step.state == "taken"))
        place = (step.path, assignment, step.state, step.line, step.template)
        self._steps.append(Setting(*place, name or assignment.name, value.raw, value.certain))

    def _include(self, include: Include, step: Step, frame: _Frame) -> None:
        # With `ifexist`, HTCondor passes over the program that it cannot run.
        if include.is_split_at_drive and not include.ifexist:
            message = (
                "the line is split at the drive's colon, so the rest of the path is taken for the program;"
                " put the path in a macro, as in `include command into $(CACHE) : PROGRAM`"
            )
            self._fail(frame, include, step.state, "bad-include", message)
        # A cache file that exists is read in place of its program.
        target = self.expand(include.into or include.target)
        runs = not include.into and (include.command or "|" in (target or ""))
        try:
            found = None if runs or target is None else self._include_file(target, frame.path)
        except Missing:
            if include.into:
                self._gap(step)
            elif not include.ifexist:
                message = f"the included file {quote(target or '')} does not exist"
                self._fail(frame, include, step.state, "missing-include", message)
            return
        if found is None:
            self._gap(step)
        elif frame.depth + 1 >= MAX_INCLUDE_DEPTH:
            self._too_deep(frame, step, "includes")
        else:
            self._document(found[1], _Frame(found[0], frame.depth + 1), step.state)

    def _too_deep(self, frame: _Frame, step: Step, what: str) -> None:
        message = f"{what} nest {MAX_INCLUDE_DEPTH} deep; they probably form a loop"
        self._fail(frame, step.statement, step.state, "too-deep", message)
        raise _Stop

    def _use(self, use: Use, step: Step, frame: _Frame) -> None:
        category = self.expand(use.category)
        for name, arguments in applications(use):
            self._count += 1
            try:
                body = None if category is None else self._template_body(category, name)
            except Missing:
                message = f"HTCondor has no template {quote(f'{category}:{name}')}"
                if name.startswith("#"):
                    # Each further word of the comment is taken for a template too.
                    self._fail(frame, use, step.state, "comment-after-use", message)
                    return
                self._fail(frame, use, step.state, "unknown-template", message)
                continue
            if body is None:
                self._gap(step)
            elif frame.depth >= MAX_INCLUDE_DEPTH:
                self._too_deep(frame, step, "templates")
            else:
                document = parse(fill_arguments(body, arguments, self._budget) + "\n", self._version)
                inner = _Frame(frame.path, frame.depth + 1, f"{category}:{name}", frame.use or use)
                self._document(document, inner, step.state)
