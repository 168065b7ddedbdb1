"""The real programs that the tests run. scripts/test installs them."""

import functools
import os
import shutil
import tempfile
from pathlib import Path

import pytest

from tests.rig.components import uses

CONDOR_VERSIONS = ("10.1.0", "23.0.3", "24.0.10", "25.7.2")
CACHE = Path(os.environ.get("CONDORLINT_TEST_CACHE") or Path.home() / ".cache" / "condorlint-tests")


def unavailable(reason):
    """Skip on a developer's machine. In CI every real component must be there."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def _installed(package, program):
    path = CACHE / package / "bin" / program
    if not path.exists():
        unavailable(f"{package} is not installed in {CACHE}: run scripts/test")
    return path


def path_with_quick_awk():
    """PATH with mawk as `awk`, if it is installed. A probe then takes a quarter less time than with gawk."""
    return f"{_quick_awk_folder().name}{os.pathsep}{os.environ['PATH']}"


@functools.cache
def _quick_awk_folder():
    folder = tempfile.TemporaryDirectory(prefix="quick-awk-")
    if mawk := shutil.which("mawk"):
        Path(folder.name, "awk").symlink_to(mawk)
    return folder


@uses("htcondor")
def condor_bin(version=CONDOR_VERSIONS[-1]):
    return _installed(f"htcondor-{version}", "condor_config_val").parent


@uses("powershell")
def pwsh():
    return _installed("powershell", "pwsh")
