"""The real components that tests use. Each is a pytest marker, which a test gets from the code that it calls."""

import functools
import inspect
from types import CodeType

import pytest

COMPONENTS = {
    "ansible": "Ansible's commands",
    "awks": "other shells and awks than the system's",
    "bindings": "HTCondor's Python bindings",
    "chromium": "headless Chromium",
    "htcondor": "HTCondor's command-line tools, from conda-forge",
    "lab": "the four-host pool with real daemons, and so root",
    "powershell": "PowerShell, alone or behind the WinRM server",
    "pre_commit": "the pre-commit program",
    "promtool": "Prometheus's promtool",
    "sshd": "OpenSSH's server on loopback, or its tools",
    "wheel": "a fresh installation by pip, and so a package index",
}

# Set by conftest.py. It is None outside pytest, as in a benchmark.
running_test = None


def uses(component):
    """A decorator for the function that starts or finds a component."""

    def decorate(function):
        @functools.wraps(function)
        def checked(*arguments, **options):
            if running_test and not running_test.get_closest_marker(component):
                pytest.fail(f"this test uses {COMPONENTS[component]}: add @pytest.mark.{component}")
            return function(*arguments, **options)

        checked.component = component
        return checked

    return decorate


@functools.cache
def components_of(code):
    """The components that a function or class of the tests can reach through the names in it."""
    found, seen, waiting = set(), set(), [code]
    while waiting:
        each = waiting.pop()
        if each in seen:
            continue
        seen.add(each)
        if hasattr(each, "component"):
            found.add(each.component)
        else:
            waiting += filter(is_test_code, _named_in(each))
    return found


def is_test_code(value):
    """Whether the value is a function or class that is written under tests/."""
    code = inspect.unwrap(value) if callable(value) else value
    return (inspect.isclass(code) or inspect.isfunction(code)) and str(code.__module__).startswith("tests.")


def _named_in(code):
    if inspect.isclass(code):
        return [*code.__bases__, *vars(code).values()]
    function = inspect.unwrap(code)
    names = _names(function.__code__)
    values = [function.__globals__[name] for name in names if name in function.__globals__]
    modules = [vars(each) for each in values if inspect.ismodule(each) and each.__name__.startswith("tests.")]
    return values + [module[name] for module in modules for name in names if name in module]


def _names(code):
    """The global and attribute names in a code object and in the functions nested in it."""
    nested = (each for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*map(_names, nested))
