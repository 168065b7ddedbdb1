"""diff and show, on config trees that the real condor_config_val evaluates."""

import re

import pytest

from condorlint.model.errors import InputError
from condorlint.render.diff import text as diff_text
from condorlint.render.show import text as show_text
from condorlint.render.terminal import Style
from condorlint.storage import write_snapshot
from condorlint.usecases.diff import diff_hosts, diff_snapshots
from condorlint.usecases.show import show
from tests.rig.cli import condorlint
from tests.rig.example_pool import example_snapshot, full_name

MOVED = "CONDOR_HOST = new.example.org\n"
OLD = {
    "moved1": "",
    "moved2": "",
    "view": "",
    "upgraded": {"version": "24.0.10"},
    "lost": "",
    "gone": "",
    "respelt": "START = Cpus>1\nDELAY = $RANDOM_INTEGER(1,99999)\nWAIT = $(DELAY)\nDB_PASSWORD = sesame-1\n",
    "secret": "DB_PASSWORD = sesame-1\n",
}
NEW = {
    "moved1": MOVED,
    "moved2": MOVED,
    "view": "if $(IsStartd)\n  RANK = 7\nendif\nSTARTD.KILL = True\nNUM_CPUS = 37\n",
    "upgraded": "",
    "lost": {"unread": True},
    "fresh": "NOTE = \x1b[31m\n",
    "respelt": "\nSTART = (cpus > 1)\nDELAY = $RANDOM_INTEGER(1,99999)\nWAIT = $(DELAY)\nDB_PASSWORD = sesame-1\n",
    "secret": "DB_PASSWORD = sesame-2\n",
}


@pytest.fixture(scope="module")
def sides(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trees")
    return [example_snapshot({"hosts": hosts}, folder) for hosts in (OLD, NEW)]


@pytest.fixture(scope="module")
def files(sides, tmp_path_factory):
    paths = [tmp_path_factory.mktemp("snapshots") / name for name in ("old.json", "new.json")]
    for snapshot, path in zip(sides, paths, strict=True):
        write_snapshot(path, snapshot)
    return paths


def short(hosts):
    return [host.partition(".")[0] for host in hosts]


def named(snapshot, name):
    return next(host for host in snapshot.hosts if host.name == full_name(name))


def test_each_edit_is_one_root(sides):
    roots = [(each.knob, each.view, short(each.hosts), each.new) for each in diff_snapshots(*sides).roots]
    assert roots == [
        ("CONDOR_HOST", "TOOL", ["moved1", "moved2"], "new.example.org"),
        ("DB_PASSWORD", "TOOL", ["secret"], "<redacted>"),
        ("NUM_CPUS", "TOOL", ["view"], "37"),
        ("RANK", "STARTD", ["view"], "7"),
        ("STARTD.KILL", "TOOL", ["view"], "True"),
    ]


def test_a_change_on_one_config_tree_names_its_own_file(sides):
    origins = {each.knob: each.new_origin for each in diff_snapshots(*sides).roots}
    assert origins["CONDOR_HOST"] == "$(CONFIG_ROOT)/config.d/50-site.conf:1"
    assert origins["DB_PASSWORD"].endswith("secret.example.org/config.d/50-site.conf:1")


def test_derived_knobs_name_their_root(sides):
    vias = {each.via for each in diff_snapshots(*sides).changes if each.knob == "COLLECTOR_HOST"}
    assert vias == {"CONDOR_HOST"}


def test_defaults_and_hosts_are_kept_apart(sides):
    difference = diff_snapshots(*sides)
    assert {host for each in difference.defaults for host in short(each.hosts)} == {"upgraded"}
    assert [(each.old, each.new) for each in difference.versions] == [((24, 0, 10), (25, 7, 2))]
    assert (short(difference.added), short(difference.removed)) == (["fresh"], ["gone"])
    assert short(difference.unread_hosts) == ["lost"]
    assert re.search("and so: .*COLLECTOR_HOST", diff_text.render(difference, Style()))


def test_secrets_of_two_collections_are_said_to_be_uncompared(sides, tmp_path):
    assert diff_snapshots(*sides).uncompared == ()
    example_snapshot({"hosts": {"secret": NEW["secret"]}}, tmp_path)
    inventory = tmp_path / "inventory.yml"
    assert condorlint("collect", inventory, "-o", tmp_path / "old.json").returncode == 0
    result = condorlint("diff", tmp_path / "old.json", inventory)
    assert result.returncode == 0
    assert "Not compared  DB_PASSWORD" in result.stdout
    result = condorlint("check", inventory, "--since", tmp_path / "old.json", "--select", "changed-since")
    assert (result.returncode, "Not compared: DB_PASSWORD" in result.stdout) == (0, True)


def test_two_hosts_differ_in_what_the_site_set(sides):
    new = sides[1]
    assert not diff_hosts(named(new, "moved1"), named(new, "moved2")).has_differences
    roots = diff_hosts(named(new, "upgraded"), named(new, "view")).roots
    assert [each.knob for each in roots] == ["NUM_CPUS", "RANK", "STARTD.KILL"]


def test_show_gives_views_and_globs(sides):
    listing = show(sides[1], ["kill", "condor_hos?"])
    kill, manager = listing.knobs
    assert [(short(each.hosts), each.value) for each in kill.holdings if each.views] == [(["view"], "True")]
    assert [each.value for each in manager.holdings] == ["cm.example.org", "new.example.org"]
    assert short(entry.host for entry in listing.incomplete) == ["lost"]
    assert "\x1b" not in show_text.render(show(sides[1], ["note"]), Style())


@pytest.mark.parametrize(("word", "says"), [("uid_domian", "UID_DOMAIN"), ("NOTHING_*", "no host has")])
def test_show_refuses_an_unknown_knob(sides, word, says):
    with pytest.raises(InputError, match=says):
        show(sides[1], [word])


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("diff OLD OLD", 0),
        ("diff OLD NEW", 1),
        ("diff NEW NEW", 3),
        ("diff OLD", 2),
        ("diff NEW --hosts moved1 MOVED2", 0),
        ("diff NEW --hosts moved1 lost", 3),
        ("diff NEW --hosts moved1 nobody", 2),
        ("show OLD START", 0),
        ("show NEW START", 3),
        ("show NEW", 2),
    ],
)
def test_exit_codes(files, words, code):
    paths = dict(zip(("OLD", "NEW"), files, strict=True))
    result = condorlint(*(paths.get(word, word) for word in words.split()))
    assert result.returncode == code, result.stdout + result.stderr
