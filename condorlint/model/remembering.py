"""Keeps what was worked out about a host or pool, so that several checks can share it."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def remembered(function: Function) -> Function:
    """Like `functools.cache`, but the results are stored on the first argument and are freed with it."""

    @wraps(function)
    def recall(owner: object, *arguments: Hashable) -> object:
        results = vars(owner).setdefault("_remembered", {})
        key = (function, *arguments) if arguments else function
        if key not in results:
            results[key] = function(owner, *arguments)
        return results[key]

    return cast(Function, recall)
