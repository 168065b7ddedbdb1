import pytest

from condorlint.condor import knobs
from condorlint.condor.knobs import Action, Change, Kind, Trait, change_needs, knob, traits
from condorlint.condor.knobs.patterns import patterns, placeholders
from condorlint.condor.knobs.tables import table


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("CONDOR_HOST", Kind.TEXT),
        ("use_shared_port", Kind.BOOLEAN),
        ("TRUST_UID_DOMAIN", Kind.LENIENT_BOOLEAN),
        ("ENABLE_IPV6", Kind.BOOLEAN_OR_AUTO),
        ("Schedd.MAX_JOBS_RUNNING", Kind.INTEGER),
        ("SCHEDD.second.MAX_JOBS_RUNNING", Kind.INTEGER),
        ("PRIORITY_HALFLIFE", Kind.REAL),
        ("MAX_HISTORY_LOG", Kind.LONG),
        ("MAX_SCHEDD_LOG", Kind.TEXT),
        ("CLAIM_WORKLIFE", Kind.EXPRESSION),
        ("STARTER_ALLOW_RUNAS_OWNER", Kind.EXPRESSION),
        ("SINGULARITY_IMAGE_EXPR", Kind.EXPRESSION),
        ("MOUNT_UNDER_SCRATCH", Kind.TEXT),
        ("WANT_SUSPEND_VANILLA", Kind.EXPRESSION),
        ("SPOOL", Kind.PATH),
        ("ALLOW_WRITE", Kind.LIST),
        ("STARTD_ATTRS", Kind.LIST),
        ("SEC_READ_ENCRYPTION", Kind.TEXT),
        ("SUBMIT_REQUIREMENT_x", Kind.EXPRESSION),
        ("SUBMIT_REQUIREMENT_NAMES", Kind.LIST),
        ("SLOT_TYPE_1_START", Kind.EXPRESSION),
        ("SLOT_TYPE_12_PARTITIONABLE", Kind.BOOLEAN),
        ("SLOT1_MEMORY", Kind.TEXT),
        ("GROUP_QUOTA_DYNAMIC_physics.log", Kind.REAL),
        ("NEGOTIATOR.GROUP_ACCEPT_SURPLUS_a.b", Kind.BOOLEAN),
    ],
)
def test_kind(name, kind):
    assert knob(name).kind is kind


@pytest.mark.parametrize(
    "name", ["", ".", "MY_MACRO", "FOO_LOG", "GPU_LIMIT", "SEC_FOO_ENCRYPTION", "A_" * 9000]
)
def test_other_names_are_no_knobs(name):
    assert knob(name) is None


def test_details():
    assert knob("UPDATE_INTERVAL").default == "300"
    assert knob("UPDATE_OFFSET").minimum == 0
    assert knob("UPDATE_INTERVAL").maximum == 2**31 - 1
    assert knob("CONDOR_HOST").default is None
    assert knob("MASTER").windows_default.endswith("condor_master.exe")
    assert knob("MAX_JOBS_RUNNING").read_by == {"SCHEDD"}
    assert knob("UID_DOMAIN").read_by == frozenset()
    assert knob("SUBMIT_REQUIREMENT_x_REASON").gives_text
    assert not knob("START").gives_text


@pytest.mark.parametrize(
    ("name", "present", "absent"),
    [
        ("USE_CKPT_SERVER", (8, 8, 17), (9, 0, 0)),
        ("GRIDMAP", (10, 1, 0), (23, 0, 3)),
        ("ECRYPTFS_KEY_TIMEOUT", (23, 9, 6), (24, 0, 1)),
        ("NAMED_CHROOT", (25, 4, 0), (25, 5, 1)),
        ("NAMED_CHROOT", None, (99, 0, 0)),
        ("LVM_HIDE_MOUNT", (99, 0, 0), (23, 0, 28)),
    ],
)
def test_versions(name, present, absent):
    assert knob(name).exists_in(present)
    assert not knob(name).exists_in(absent)


@pytest.mark.parametrize("name", ["SUBMIT_EXPRS", "STARTD_SLOT_EXPRS", "CREDD_ARGS", "ALLOW_ADMINISTRATOR"])
def test_leaving_the_table_is_no_removal(name):
    assert knob(name).removed_in is None


def test_a_macro_that_moved_into_a_template_loses_only_its_default():
    assert (knob("CPUIdle").removed_in, knob("CPUIdle").default) == (None, None)


def test_newer_than_facts():
    major, minor, _ = knobs.newest_version()
    assert knobs.newer_than_facts((major, minor + 1, 0))
    assert not knobs.newer_than_facts((major, minor, 99))
    assert not knobs.newer_than_facts(None)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("NETWORK_INTERFACE", {Trait.PER_HOST}),
        ("ANCESTOR_123", {Trait.VOLATILE}),
        ("MACHINE_RESOURCE_FPGAs", {Trait.HARDWARE}),
        ("startd.uid_domain", {Trait.AGREEMENT, Trait.CASE_INSENSITIVE}),
        ("SEC_READ_AUTHENTICATION_METHODS", {Trait.AGREEMENT, Trait.CASE_INSENSITIVE, Trait.ORDERED}),
        ("ALLOW_WRITE_COLLECTOR", {Trait.POLICY, Trait.SET_LIKE}),
        ("SLOT_TYPE_1_START", {Trait.POLICY}),
        ("SEC_PASSWORD_FILE", {Trait.HARMLESS}),
        ("BOX_CLIENT_SECRET_FILE", {Trait.HARMLESS}),
        ("MY_PASSWORD", set()),
        ("MY_HOST", set()),
    ],
)
def test_traits(name, expected):
    assert traits(name) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("num_cpus", Change(Action.RESTART, "STARTD")),
        ("SLOT_TYPE_3", Change(Action.RESTART, "STARTD")),
        ("MACHINE_RESOURCE_GPUs", Change(Action.RESTART, "STARTD")),
        ("NETWORK_INTERFACE", Change(Action.RESTART, "MASTER")),
        ("SCHEDD.MAX_FILE_DESCRIPTORS", Change(Action.RESTART, "SCHEDD")),
        ("SPOOL", Change(Action.RESTART, "MASTER", certain=False)),
        *[
            (name, Change(Action.RECONFIG))
            for name in ("START", "SLOT_TYPE_1_START", "DAEMON_LIST", "MY_MACRO")
        ],
        *[(name, Change(Action.NOTHING)) for name in ("DAGMAN_MAX_JOBS_IDLE", "SUBMIT_ATTRS", "STARTER.X")],
        ("STARTD_CRON_JOBLIST", Change(Action.RECONFIG)),
        ("SINGULARITY_JOB", Change(Action.NOTHING)),
    ],
)
def test_change_needs(name, expected):
    assert change_needs(name) == expected


def test_every_knob_that_the_table_flags_needs_a_restart():
    flagged = [row[0] for row in table("generated/knobs").rows() if "restart" in row[7]]
    current = [name for name in flagged if knob(name).removed_in is None]
    assert {change_needs(name).action for name in current} == {Action.RESTART}


@pytest.mark.parametrize("file", ["kinds", "traits", "changes"])
def test_curated_rows_name_real_knobs(file):
    known_patterns = {pattern.text.upper() for pattern in patterns()}
    names = [key for key in table(f"curated/{file}").keys if "*" not in key and key not in known_patterns]
    assert [name for name in names if knob(name) is None] == []


def test_all_facts_load():
    assert {part for pattern in patterns() for part in pattern.parts[1::2]} == set(placeholders())
    assert all(knob(name).kind is Kind.LIST for each in placeholders().values() for name in each.lists)
    for name in knobs.knob_names():
        assert not traits(name) >= {Trait.ORDERED, Trait.SET_LIKE}
        assert (change_needs(name).daemon is not None) == (change_needs(name).action is Action.RESTART)


def test_templates():
    assert knobs.template("role", "EXECUTE").daemons == ("STARTD",)
    assert "ALLOW_WRITE" in knobs.template("ROLE", "get_htcondor_submit").sets
    assert "GPU_DISCOVERY_EXTRA" in knobs.template("FEATURE", "GPUs").refers_to
    assert not knobs.template("SECURITY", "recommended_v24_0").exists_in((9, 0, 0))
    assert knobs.template("ROLE", "Nope") is None
    assert knobs.suggest_template("ROLE", "Exectue").name == "Execute"
    assert knobs.suggest_template("POLICY", "GPUs").category == "FEATURE"
    assert knobs.suggest_template("ROLE", "Nope") is None


def test_attributes():
    assert all(
        map(knobs.is_attribute, ["requestmemory", "TotalRunningJobs", "slot1_State", "MachineAttrCpus0"])
    )
    assert not any(map(knobs.is_attribute, ["IsDesktop", "slot1_Nope", ""]))
    assert "requestgpus" in knobs.attributes_of("job") - knobs.attributes_of(knobs.ALWAYS_IN_JOB)
    assert "memory" in knobs.attributes_of(knobs.ALWAYS_IN_MACHINE) - knobs.attributes_of("job")
