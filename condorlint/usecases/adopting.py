"""Taking a pool's present findings as its baseline."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from condorlint.engine.baselines import baseline_of
from condorlint.files.atomic import check_writable
from condorlint.model.baseline import Baseline
from condorlint.model.pool import Snapshot
from condorlint.storage.baseline_file import read_baseline, write_baseline
from condorlint.usecases.check import JudgeOptions, judge


def earlier_baseline(path: Path) -> Baseline:
    """Refuses a destination that holds anything but a baseline."""
    check_writable(path)
    return read_baseline(path) if os.path.isfile(path) and path.stat().st_size else ()


def adopt(snapshot: Snapshot, path: Path, options: JudgeOptions | None = None) -> Baseline:
    options = replace(options or JudgeOptions(), baseline=())
    baseline = baseline_of(judge(snapshot, options), options.rules(snapshot.policy), earlier_baseline(path))
    write_baseline(path, baseline)
    return baseline
