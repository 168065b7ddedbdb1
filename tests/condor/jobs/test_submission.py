"""From a request to the queue and back: blame, unknowns and refusals."""

from dataclasses import replace

import pytest

from condorlint.condor import classad
from condorlint.condor.submit import JobRequest, RequestError, parse_request, request_behind, submit
from condorlint.condor.transforms import attributes_read, parse_transform
from condorlint.model.secrets import DigestKey
from tests.condor.jobs.oracle import SubmitHost

SECRET = DigestKey(b"key").mark("secret")


def transform(*bodies):
    names = " ".join(f"T{number}" for number in range(len(bodies)))
    blocks = (f"JOB_TRANSFORM_T{number} @=end\n{body}\n@end\n" for number, body in enumerate(bodies))
    return f"JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) Missing {names}\n" + "".join(blocks)


@pytest.fixture
def point(tmp_path):
    return lambda config, *version: SubmitHost(tmp_path, config, *version).point


def sources(traced):
    return [(span.setting.name, span.text) for span in traced.spans]


def test_each_clause_knows_the_setting_and_span_that_wrote_it(point):
    config = "APPEND_REQUIREMENTS = TARGET.A && TARGET.B > $(N)\nN = 5\nFAST = Mips > 9\n"
    config += transform("SET Requirements ($(MY.Requirements)) && $(FAST) && TARGET.C")
    ad = submit(parse_request("requirements = Mine"), point(config)).ad
    found = {clause.text: sources(clause) for clause in ad.clauses()}
    assert found["Mine"] == []
    assert found["TARGET.B > 5"] == [("APPEND_REQUIREMENTS", "TARGET.B > 5")]
    assert found["Mips > 9"] == [("FAST", "Mips > 9")]
    assert found["TARGET.C"] == [("JOB_TRANSFORM_T0", "TARGET.C")]


def test_a_computed_attribute_knows_its_setting(point):
    ad = submit(JobRequest(), point("JOB_DEFAULT_REQUESTMEMORY = 2G\n" + transform("EVALSET A 1 + 1"))).ad
    assert (ad["RequestMemory"], ad["A"]) == ("2048", "2")
    assert sources(ad.attribute("RequestMemory").written) == [("JOB_DEFAULT_REQUESTMEMORY", "2G")]
    assert sources(ad.attribute("A").written) == [("JOB_TRANSFORM_T0", "1 + 1")]


def test_transforms_run_in_order_and_share_their_macros(point):
    done = submit(
        JobRequest(owner="ann"), point(transform("x = 1", "REQUIREMENTS (", 'SET A "$(x)$(MY.Owner)"'))
    )
    assert (done.ad["A"], done.refusal, done.doubts) == ('"1ann"', None, ())


def test_a_bad_keyword_refuses_the_job_at_its_line_and_column(point):
    host = point(transform("SET A 1\nSET B 1 + * 2\nDEFALT C 1"))
    assert submit(JobRequest(), host).refusal.span.text == "DEFALT"
    faults = parse_transform(host.schedd["JOB_TRANSFORM_T0"], host.version).faults
    assert [fault.span.position for fault in faults] == [(2, 11), (3, 1)]


def test_the_classad_form_is_ignored_from_25_8(point):
    host = point(transform("[ set_A = 1; ]"))
    assert "A" in submit(JobRequest(), host).ad
    assert "A" not in submit(JobRequest(), replace(host, version=(25, 8, 2))).ad


@pytest.mark.parametrize(
    "config",
    [
        transform('EVALSET A userMap("groups", Owner)'),
        transform('REQUIREMENTS Owner == "ann"\nSET A 1'),
        transform("EVALMACRO x random(2)\nif $(x)\nSET A 1\nendif"),
        transform(f"SET A {SECRET}"),
        transform("x = $(y)\ny = $(x)\nSET A $(x)"),
        f"SUBMIT_ATTRS = A\nA = {SECRET}",
        'SUBMIT_ATTRS = A\nA = "$ENV(USER)"',
    ],
)
def test_what_is_unseen_is_unknown(point, config):
    done = submit(JobRequest(), point(config))
    assert done.refusal is None
    assert done.ad.evaluate("A =?= undefined") is classad.UNKNOWN
    assert done.ad.attribute("A").written.spans
    assert done.ad.evaluate("RequestCpus") == 1


def test_a_stock_template_that_maps_users_leaves_the_group_unknown(point):
    done = submit(JobRequest(owner="ann"), point("use FEATURE : AssignAccountingGroup(/etc/groups.map)"))
    assert done.ad.evaluate("AcctGroupUser") == "ann"
    assert done.ad.evaluate("AcctGroup isnt undefined") is classad.UNKNOWN


@pytest.mark.parametrize("body", ['REQUIREMENTS Owner == "ann"\nDEFALT A 1', "include : /etc/more", SECRET])
def test_what_may_refuse_the_job_is_a_doubt(point, body):
    done = submit(JobRequest(), point(transform(body)))
    assert done.refusal is None
    assert [doubt.span.setting.name for doubt in done.doubts] == ["JOB_TRANSFORM_T0"]


def test_run_as_owner_on_windows_needs_the_credd(point):
    """From HTCondor's source: the tools here are Linux builds."""
    request = parse_request("run_as_owner = true")
    assert submit(request, replace(point(""), is_windows=True)).refusal
    last = submit(request, replace(point("CREDD_HOST = cm"), is_windows=True)).ad.clauses()[-1]
    assert (last.text, sources(last)) == ('TARGET.LocalCredd =?= "cm"', [("CREDD_HOST", "cm")])


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("request_cpus = 1\nexecutable = a", "line 2 of the submit commands: executable is not supported"),
        ("requirments = true", "did you mean requirements"),
        ("request_gpu = 1", "did you mean request_gpus"),
        ("universe = grid", "universe grid is not supported"),
        ("rank = $(x)", "uses a macro"),
        ("queue 5 from a |", "is not of the form"),
    ],
)
def test_other_commands_are_refused_by_name(text, says):
    with pytest.raises(RequestError, match=says):
        parse_request(text)


def test_attributes_that_transforms_read(point):
    host = point("M = $(MY.Deep)\n" + transform("REQUIREMENTS Kind == 1\nDEFAULT Time $(M)"))
    assert {"kind", "time", "deep"} <= attributes_read(host.schedd, host.version)


def queued(host, commands, **later):
    """The real tools' ad, after the transform T0."""
    ad = {**host.dry_run(commands), "owner": '"ann"'}
    return {**host.transformed(ad, "T0"), **later}


def test_a_queued_job_is_replayed_under_another_configuration(tmp_path):
    before = (
        'APPEND_REQUIREMENTS = TARGET.Old\nJOB_DEFAULT_REQUESTMEMORY = 500\nSUBMIT_ATTRS = Site\nSite = "a"\n'
    )
    before += transform("DEFAULT Time 60\nSET Requirements ($(MY.Requirements)) && TARGET.Older")
    host = SubmitHost(tmp_path, before)
    job = queued(
        host, 'request_cpus = 4\nrequirements = A || B\n+Project = "p"', jobstatus="2", memoryusage="9"
    )
    request = request_behind(job, host.point)
    assert request.commands == {"requirements": "(A || B)"}
    after = SubmitHost(tmp_path, "APPEND_REQUIREMENTS = TARGET.New\nJOB_DEFAULT_REQUESTMEMORY = 900").point
    ad = submit(request, after).ad
    values = [ad.evaluate(name) for name in ("RequestCpus", "RequestMemory", "Project", "Owner", "JobStatus")]
    assert values == [4, 900, "p", "ann", 1]
    assert not {"site", "time", "memoryusage"} & set(ad)
    assert "TARGET.New" in ad["Requirements"]
    assert "Old" not in ad["Requirements"]


@pytest.mark.parametrize(
    "commands",
    [
        "",
        "should_transfer_files = no",
        "should_transfer_files = yes\nrequest_gpus = 1\nrequire_gpus = Capability > 7",
        'requirements = OpSys == "WINDOWS" && Disk > 5',
        "+Requirements = TARGET.Mine",
        "universe = docker\ndocker_image = debian",
        "universe = parallel\nmachine_count = 2",
        "transfer_input_files = https://a/b",
    ],
)
def test_a_replay_under_the_same_configuration_gives_the_same_clauses(tmp_path, commands):
    host = SubmitHost(tmp_path, "APPEND_REQUIREMENTS = TARGET.A\n" + transform("DEFAULT Time 60"))
    job = queued(host, commands)
    again = submit(request_behind(job, host.point), host.point)

    def clauses(text):
        return {
            classad.canonical(text[each.start : each.end]) for each in classad.clauses(classad.parse(text))
        }

    assert again.refusal is None
    assert clauses(again.ad["Requirements"]) == clauses(job["requirements"])


def test_a_value_that_a_transform_computed_from_the_users_is_unknown(tmp_path):
    host = SubmitHost(tmp_path, transform("EVALSET RequestMemory RequestMemory * 2"))
    request = request_behind(queued(host, "request_memory = 1000"), host.point)
    assert submit(request, host.point).ad.evaluate("RequestMemory") is classad.UNKNOWN
    assert request_behind({"jobuniverse": "9"}, host.point) is None


def test_an_attribute_that_came_after_the_submit_adds_no_clause(tmp_path):
    host = SubmitHost(tmp_path, transform("DEFAULT Time 60"))
    job = queued(host, "", requestedacctgroup='"physics"')
    assert "regexp" not in submit(request_behind(job, host.point), host.point).ad["Requirements"]
