"""The model of a job's way into the queue, held against a real schedd."""

import pytest

from condorlint.condor import classad
from condorlint.condor.ad_text import parse_ads
from condorlint.condor.submit import AccessPoint, parse_request, request_behind, submit
from condorlint.storage import read_snapshot
from tests.rig.cli import condorlint
from tests.rig.jobs import submitted

SITE = """
APPEND_REQUIREMENTS = TARGET.NoSlotHasThis
JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) First Missing Dropped Old Last BadName BadIf BadWord
JOB_TRANSFORM_First @=end
  EVALMACRO twice RequestMemory * 2
  SET Who "$(MY.User)"
  SET Comma, 3
@end
JOB_TRANSFORM_Dropped @=end
  REQUIREMENTS $(X)
  SET Dropped true
@end
JOB_TRANSFORM_Old = [ eval_set_Name = toUpper(Owner); ]
JOB_TRANSFORM_Last @=end
  if RequestMemory > 1
    DEFAULT Twice $INT(twice)
  endif
  SET Requirements ($(MY.Requirements)) && TARGET.Fast
@end
JOB_TRANSFORM_BadName @=end
  REQUIREMENTS Fault == 1
  SET MY.A 1
@end
JOB_TRANSFORM_BadIf @=end
  REQUIREMENTS Fault == 2
  if RequestMemory < 1
  endif
@end
JOB_TRANSFORM_BadWord @=end
  REQUIREMENTS Fault == 3
  DEFALT A 1
@end
"""
COMPARED = ("who", "comma", "dropped", "name", "twice", "requirements", "requestmemory", "user")


def canonical(ad):
    return {name: classad.canonical(ad[name]) for name in COMPARED if name in ad}


@pytest.fixture
def point(pool, tmp_path):
    with pool.staged("ap", SITE):
        condorlint("collect", pool.inventory(), "--limit", "ap*", "-o", tmp_path / "snapshot")
        (host,) = (each for each in read_snapshot(tmp_path / "snapshot").hosts if each.views)
        yield AccessPoint.of(host)


def test_the_schedd_queues_and_refuses_the_jobs_that_the_model_says(pool, point):
    with submitted(pool, "executable = /bin/true") as cluster:
        (queued,) = parse_ads(pool.run("ap", f"condor_q -long {cluster}").stdout)
    ours = submit(parse_request("request_memory = 32\nrequest_disk = 1024", "alice"), point)
    assert canonical(ours.ad) == canonical(queued)
    assert canonical(submit(request_behind(queued, point), point).ad) == canonical(queued)
    for fault in (1, 2, 3):
        text = f"executable = /bin/true\n+Fault = {fault}\nqueue\n"
        real = pool.run("ap", "condor_submit -", user="alice", input=text, check=False)
        assert "Failed to apply a required job transform" in real.stderr
        assert submit(parse_request(f"+Fault = {fault}", "alice"), point).refusal
