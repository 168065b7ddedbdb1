import errno
import os

import pytest

from condorlint.collect.fanout import Collector
from condorlint.collect.options import CollectOptions
from condorlint.model.inventory import Target


def names_after_one_failure(code):
    failures = [OSError(code, os.strerror(code))]

    def work(target):
        if failures:
            raise failures.pop()
        return target.name

    return Collector(CollectOptions()).each([Target("ep1", "local")], work)


def test_a_host_is_read_again_when_the_controller_had_no_file_descriptor():
    assert names_after_one_failure(errno.EMFILE) == ["ep1"]


def test_other_errors_are_not_tried_again():
    with pytest.raises(PermissionError):
        names_after_one_failure(errno.EACCES)
