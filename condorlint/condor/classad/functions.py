"""Every function that HTCondor knows, and how each treats undefined, error and unknown arguments."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from condorlint.condor.classad import number_functions as numbers
from condorlint.condor.classad import text_functions as texts
from condorlint.condor.classad.limits import MAX_LENGTH, WorkLimit
from condorlint.condor.classad.operators import COMPARISONS
from condorlint.condor.classad.values import (
    ANY_NUMBER,
    ANYTHING,
    ERROR,
    FAILURES,
    TRUTHS,
    UNDEFINED,
    Ad,
    Outcome,
    Partial,
    Result,
    fold,
    outcomes_of,
)
from condorlint.condor.versions import has_change
from condorlint.model.host import Version


class _Builtin(NamedTuple):
    compute: Callable[..., Result]
    fewest: int = 1
    most: int = 1
    # What an undefined or error argument makes of the call; the first of these that occurs wins.
    strict: tuple[Result, ...] = ()
    only_strings: bool = False
    metered: bool = False


_UNDEFINED_FIRST = (UNDEFINED, ERROR)
_ERROR_FIRST = (ERROR, UNDEFINED)
_SUMMARIES = ("sum", "avg", "min", "max")
_VERSION_TESTS = {"LT": "<", "LE": "<=", "GT": ">", "GE": ">=", "EQ": "=="}


def _version_test(symbol: str, left: str, right: str) -> bool:
    return COMPARISONS[symbol](texts.compare_versions(left, right), 0)


def _on_strings(function: Callable[..., Result], count: int) -> _Builtin:
    return _Builtin(texts.on_strings(function), count, count, _UNDEFINED_FIRST)


def _substitution(implied: str) -> _Builtin:
    return _Builtin(partial(texts.substitute, implied), 3, 4, _ERROR_FIRST, only_strings=True, metered=True)


_BUILTINS: dict[str, _Builtin] = {
    "int": _Builtin(numbers.to_integer, strict=_ERROR_FIRST),
    "real": _Builtin(numbers.to_real, strict=_ERROR_FIRST),
    "bool": _Builtin(numbers.to_boolean, strict=_ERROR_FIRST),
    "string": _Builtin(texts.to_string),
    "floor": _Builtin(partial(numbers.to_integer, rounding=math.floor)),
    "ceil": _Builtin(partial(numbers.to_integer, rounding=math.ceil)),
    "ceiling": _Builtin(partial(numbers.to_integer, rounding=math.ceil)),
    "round": _Builtin(partial(numbers.to_integer, rounding=round)),
    "pow": _Builtin(numbers.power, 2, 2),
    "quantize": _Builtin(numbers.quantize, 2, 2),
    "interval": _Builtin(numbers.interval),
    "time": _Builtin(lambda: ANY_NUMBER, 0, 0),  # The evaluator has the clock.
    "size": _Builtin(numbers.size, strict=_ERROR_FIRST),
    **{kind: _Builtin(partial(numbers.summarise, kind), strict=_ERROR_FIRST) for kind in _SUMMARIES},
    "member": _Builtin(partial(numbers.member, "=="), 2, 2, _UNDEFINED_FIRST),
    "identicalMember": _Builtin(partial(numbers.member, "=?="), 2, 2),
    "anyCompare": _Builtin(partial(numbers.compare_items, False), 3, 3),
    "allCompare": _Builtin(partial(numbers.compare_items, True), 3, 3),
    "strcat": _Builtin(texts.concatenate, 0, MAX_LENGTH),
    "join": _Builtin(texts.join, 0, MAX_LENGTH, metered=True),
    "substr": _Builtin(texts.substring, 2, 3, _UNDEFINED_FIRST),
    "toUpper": _on_strings(str.upper, 1),
    "toLower": _on_strings(str.lower, 1),
    "strcmp": _on_strings(texts.compare, 2),
    "stricmp": _on_strings(lambda left, right: texts.compare(fold(left), fold(right)), 2),
    "versioncmp": _on_strings(texts.compare_versions, 2),
    **{f"version{name}": _on_strings(partial(_version_test, it), 2) for name, it in _VERSION_TESTS.items()},
    "version_in_range": _Builtin(texts.version_in_range, 3, 3),
    "split": _Builtin(texts.split, 1, 2, only_strings=True),
    "splitUserName": _Builtin(partial(texts.split_at_sign, bare_is_first=True), only_strings=True),
    "splitSlotName": _Builtin(partial(texts.split_at_sign, bare_is_first=False), only_strings=True),
    "stringListSize": _Builtin(lambda *given: len(texts.string_list(*given)), 1, 2, only_strings=True),
    **{
        f"stringList{kind.title()}": _Builtin(partial(texts.summarise_list, kind), 1, 2, only_strings=True)
        for kind in _SUMMARIES
    },
    "stringListMember": _Builtin(partial(texts.list_contains, subset=False, blind=False), 2, 3),
    "stringListIMember": _Builtin(partial(texts.list_contains, subset=False, blind=True), 2, 3),
    "stringListSubsetMatch": _Builtin(partial(texts.list_contains, subset=True, blind=False), 2, 3),
    "stringListISubsetMatch": _Builtin(partial(texts.list_contains, subset=True, blind=True), 2, 3),
    "stringListsIntersect": _Builtin(texts.lists_intersect, 2, 3, _ERROR_FIRST, only_strings=True),
    "stringList_regexpMember": _Builtin(texts.matches_list_item, 2, 4, only_strings=True, metered=True),
    "regexp": _Builtin(texts.matches, 2, 3, _ERROR_FIRST, only_strings=True, metered=True),
    "regexpMember": _Builtin(texts.matches_item, 2, 3, _ERROR_FIRST, metered=True),
    "regexps": _substitution(""),
    "replace": _substitution("f"),
    "replaceAll": _substitution("fg"),
}
_TYPE_TESTS: dict[str, tuple[Callable[[Result], bool], frozenset[Outcome]]] = {
    "isUndefined": (lambda value: value is UNDEFINED, outcomes_of(UNDEFINED)),
    "isError": (lambda value: value is ERROR, outcomes_of(ERROR)),
    "isBoolean": (lambda value: type(value) is bool, TRUTHS),
    "isInteger": (lambda value: type(value) is int, TRUTHS),
    "isReal": (lambda value: type(value) is float, TRUTHS),
    "isString": (lambda value: type(value) is str, outcomes_of("")),
    "isList": (lambda value: type(value) is tuple, outcomes_of("")),
    "isClassAd": (lambda value: type(value) is Ad, outcomes_of("")),
    # A time is never a known value here.
    "isAbsTime": (lambda value: False, outcomes_of("")),
    "isRelTime": (lambda value: False, outcomes_of("")),
}
_IN_THE_EVALUATOR = ("ifThenElse", "eval", "debug", "unparse", "countMatches", "evalInEachContext")
_NOT_MODELLED = (
    *("random", "currentTime", "timeZoneOffset", "dayTime", "absTime", "relTime", "splitTime", "formatTime"),
    *("getYear", "getMonth", "getDayOfYear", "getDayOfMonth", "getDayOfWeek"),
    *("getDays", "getHours", "getMinutes", "getSeconds"),
    *("unresolved", "userHome", "userMap"),
    *("envV1ToV2", "mergeEnvironment", "listToArgs", "argsToList"),
    *("SlotEval", "ResourcesInUseByUser", "ResourcesInUseByUsersGroup"),
)
# The functions that 10.0 lacks: the first version that has each, and its backport.
_SINCE = dict.fromkeys(("stringlistsubsetmatch", "stringlistisubsetmatch"), ((10, 6, 0), (10, 0, 6)))

FUNCTION_NAMES = (*_BUILTINS, *_TYPE_TESTS, *_IN_THE_EVALUATOR, *_NOT_MODELLED)
_SPELLING = {name.lower(): name for name in FUNCTION_NAMES}


def is_function(name: str, version: Version | None = None) -> bool:
    """Whether this HTCondor version (by default the newest) has the function, written in any case."""
    name = fold(name)
    return has_change(version, *_SINCE[name]) if name in _SINCE else name in _SPELLING


def arguments_wanted(name: str, given: int) -> str | None:
    """How many arguments the function takes, in words, if it is known not to take `given`."""
    name = _SPELLING.get(fold(name), "")
    if builtin := _BUILTINS.get(name):
        fewest, most = builtin.fewest, builtin.most
    elif name == "ifThenElse" or name in _TYPE_TESTS:
        fewest = most = 3 if name == "ifThenElse" else 1
    else:
        return None
    if fewest <= given <= most:
        return None
    return f"{most if fewest == most else f'{fewest} to {most}'} argument{'s' * (most != 1)}"


def call(folded_name: str, arguments: list[Result], budget: WorkLimit) -> Result:
    name = _SPELLING[folded_name]
    if name in _TYPE_TESTS:
        return _test_type(name, arguments[0]) if len(arguments) == 1 else ERROR
    builtin = _BUILTINS.get(name)
    if builtin is None:
        return ANYTHING
    if not builtin.fewest <= len(arguments) <= builtin.most:
        return ERROR
    failed = [failure for failure in builtin.strict if any(value is failure for value in arguments)]
    if any(isinstance(value, Partial) for value in arguments):
        return Partial(FAILURES) if failed else ANYTHING
    if failed:
        return failed[0]
    if builtin.only_strings and not all(isinstance(value, str) for value in arguments):
        return ERROR
    items = [item for value in arguments for item in (value if isinstance(value, tuple) else (value,))]
    strings = [item for item in items if isinstance(item, str)]
    budget.spend(len(items))
    budget.spend_on_text(sum(map(len, strings)) * 4)
    if not all(text.isascii() for text in strings):
        return ANYTHING  # HTCondor works on bytes, in an encoding that is not known here.
    return builtin.compute(budget, *arguments) if builtin.metered else builtin.compute(*arguments)


def _test_type(name: str, value: Result) -> Result:
    test, outcomes = _TYPE_TESTS[name]
    if isinstance(value, Partial):
        return ANY_NUMBER if value.outcomes & outcomes else False
    return test(value)
