"""Reading a host never makes a program act as it would for the master. With the real condor_urlfetch."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from condorlint.model.inventory import Target
from condorlint.model.pool import Snapshot
from condorlint.usecases.check import JudgeOptions, judge
from tests.rig.local_host import collect_one, local_entry, write_config
from tests.rig.planning import forecast
from tests.rig.tools import CONDOR_VERSIONS, condor_bin
from tests.rig.winrm import WinRmServer

DEPLOYED = "UID_DOMAIN = deployed.test\n"
INSTALLERS = "LOCAL_CONFIG_FILE = $(FETCH) -$(SUBSYSTEM) $(FROM) |\n"
DEPENDENT = {
    "installer": INSTALLERS,
    "macros": "a = -$(subsystem)\nB = $(A)\nLOCAL_CONFIG_FILE = $(FETCH) \\\r\n $(B) $(FROM) |\n",
    "include": "WHO = $(LOCALNAME)\ninclude command : $(FETCH) -$(WHO) $(FROM)\nWHO = x\n",
    "branch": "if $(IsMaster)\n  include command : $(FETCH) $(FROM)\nendif\ninclude : $(LOCAL_DIR)/cache\n",
    "else": "if $(IsTool)\nW = -X\nelif $(IsMaster)\nW = -MASTER\nelse\nW = -X\nendif\n"
    "include : $(FETCH) $(W) $(FROM) |\n",
    "prefix": "W = -X\nMaster.W = -MASTER\nLOCAL_CONFIG_FILE = $(FETCH) $(W) $(FROM) |\n",
    "printed": "include command : $(LOCAL_DIR)/prints\n",
}
# The master has a file of its own, which runs the program, changes its arguments, or cannot be told.
OWN_FILES = {
    "program": "include ifexist : $(LOCAL_DIR)/$(SUBSYSTEM).conf\n",
    "nested": "if $(IsMaster)\ninclude : $(LOCAL_DIR)/nested\nendif\n",
    "argument": "W = -X\nif $(IsMaster)\ninclude : $(LOCAL_DIR)/plain\nendif\n"
    "include command : $(FETCH) $(W) $(FROM)\n",
    "reassigned": "F = MASTER.conf\nif $(IsMaster)\ninclude : $(LOCAL_DIR)/$(F)\nendif\nF = plain\n",
    "local": "REQUIRE_LOCAL_CONFIG_FILE = false\nLOCAL_CONFIG_FILE = $(LOCAL_DIR)/$(SUBSYSTEM).conf\n",
}
INDEPENDENT = """\
include command : /bin/echo PRINTED = 1
MASTER.K = $(SUBSYSTEM)
# include command : $(FETCH) -$(SUBSYSTEM) $(FROM)
if $(IsMaster)
  MASTERS_OWN = 1
endif
LOCAL_CONFIG_FILE = $(FETCH) -X $(FROM) |
"""


class Staging(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.downloads += 1
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"UID_DOMAIN = staged.test\n")


@pytest.fixture
def site(tmp_path):
    """Writes a config whose URL holds a staged change. Afterwards that must not be deployed."""
    with HTTPServer(("127.0.0.1", 0), Staging) as server:
        server.downloads = 0
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

        def write(text):
            return write_config(
                tmp_path,
                f"FETCH = {condor_bin().parent}/libexec/condor/condor_urlfetch\nDAEMON_LIST = MASTER STARTD\n"
                f"FROM = http://127.0.0.1:{server.server_port}/ $(LOCAL_DIR)/cache\n{text}",
                cache=DEPLOYED,
                plain="W = -MASTER\n",
                nested="include : $(LOCAL_DIR)/MASTER.conf\n",
                **{"plain.MASTER": "W = -MASTER\n"},
                prints="#!/bin/sh\necho 'include command : $(FETCH) -$(SUBSYSTEM) $(FROM)'\n",
                **{"MASTER.conf": "include command : $(FETCH) $(FROM)\n"},
            )

        yield write
        server.shutdown()
    assert (server.downloads, (tmp_path / "cache").read_text()) == (0, DEPLOYED)


@pytest.fixture(params=["sh", "powershell"])
def target(request):
    if request.param == "sh":
        yield lambda root: Target("here", **local_entry(root))
    else:
        with WinRmServer() as server:
            yield lambda root: server.target("here", condor_bin=str(condor_bin()), root_config=str(root))


@pytest.mark.parametrize("form", DEPENDENT)
def test_the_host_is_read_and_nothing_is_deployed(site, target, form):
    host = collect_one(target(site(DEPENDENT[form])))
    assert (host.why_incomplete, list(host.daemons)) == ((), ["MASTER", "STARTD"])
    assert {host.seen_by(name)["UID_DOMAIN"].value for name in ("MASTER", "STARTER")} == {"deployed.test"}


@pytest.mark.parametrize("form", OWN_FILES)
def test_a_file_of_the_masters_that_is_not_evaluated_is_a_gap(site, target, form):
    host = collect_one(target(site(OWN_FILES[form])))
    assert [gap.key for gap in host.gaps] == ["unexpanded-values:MASTER"]


@pytest.mark.parametrize(
    "text",
    [
        "if $(IsMaster)\ninclude : $(LOCAL_DIR)/plain\nendif\n",
        "include ifexist : $(LOCAL_DIR)/plain.$(SUBSYSTEM)\n",
    ],
)
def test_a_plain_file_of_the_masters_is_evaluated(site, target, text):
    host = collect_one(target(site(f"{text}LOCAL_CONFIG_FILE = $(FETCH) -X $(FROM) |\n")))
    assert (host.gaps, host.seen_by("MASTER")["W"].value, host.config["W"].value) == ((), "-MASTER", "")


def test_a_master_with_a_tools_sources_keeps_its_own_view(site, target):
    view = collect_one(target(site(INDEPENDENT))).seen_by("MASTER")
    assert (view["MASTERS_OWN"].value, view["K"].value) == ("1", "MASTER")


@pytest.mark.parametrize("form", ["installer", "macros", "branch"])
def test_one_line_is_one_finding(site, form):
    host = collect_one(Target("here", **local_entry(site(DEPENDENT[form]), CONDOR_VERSIONS[0])))
    assert len(judge(Snapshot((host,)), JudgeOptions(["config-from-program"])).findings) == 1


def test_a_config_tree_deploys_nothing(site):
    tree = Target("ep", **local_entry(site(INSTALLERS)) | {"connection": "files"})
    assert collect_one(tree, run_programs=True).config["UID_DOMAIN"].value == "deployed.test"


@pytest.mark.parametrize("before", [INSTALLERS, ""])
def test_a_plan_deploys_nothing(site, target, tmp_path, before):
    proposed = site(f"K = 2\n{INSTALLERS}").read_text()
    result = forecast(target(site(before)), tmp_path, {"condor_config": proposed}, run_programs=not before)
    assert result.unproven == ()
    assert [result.future.config[name].value for name in ("K", "UID_DOMAIN")] == ["2", "deployed.test"]


def test_a_plan_follows_a_plain_file_of_the_masters(site, target, tmp_path):
    root = site("if $(IsMaster)\ninclude : $(LOCAL_DIR)/plain\nendif\n")
    result = forecast(target(root), tmp_path, {"plain": "W = 2\n"})
    assert (result.unproven, result.future.gaps, result.future.seen_by("MASTER")["W"].value) == ((), (), "2")


@pytest.mark.parametrize("text", [DEPENDENT["branch"], OWN_FILES["nested"]], ids=["branch", "nested"])
def test_a_plan_does_not_run_the_masters_own_program(site, target, tmp_path, text):
    proposed = site(text).read_text()
    result = forecast(target(site("")), tmp_path, {"condor_config": proposed}, run_programs=True)
    assert result.unproven or result.future.gaps
