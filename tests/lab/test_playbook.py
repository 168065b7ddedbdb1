"""`plan --playbook` on the lab pool, with a role as sites write them."""

import json

from tests.lab.test_gate import traces
from tests.rig.ansible import ansible, lab_inventory
from tests.rig.planning import write_files
from tests.rig.pool import CONFIG_DIR

ROLE = {
    "site.yml": "- {hosts: execute, gather_facts: false, become: true, roles: [htcondor]}\n",
    "roles/htcondor/tasks/main.yml": f"""\
- include_vars: "{{{{ release }}}}.yml"
- template: {{src: "{{{{ item }}}}.j2", dest: "{CONFIG_DIR}/{{{{ item }}}}.conf", mode: "0644"}}
  loop: [50-site, 60-health]
- lineinfile: {{path: {CONFIG_DIR}/10-pool.conf, line: "START = {{{{ start }}}}"}}
- copy: {{src: healthcheck, dest: /usr/local/bin/, mode: "{{{{ script_mode }}}}"}}
""",
    "roles/htcondor/templates/50-site.j2": "UID_DOMAIN = {{ domain }}\n",
    "roles/htcondor/templates/60-health.j2": (
        "STARTD_CRON_JOBLIST = HEALTH\nSTARTD_CRON_HEALTH_PERIOD = 300\n"
        "STARTD_CRON_HEALTH_EXECUTABLE = /usr/local/bin/healthcheck\n"
    ),
    "roles/htcondor/files/healthcheck": "#!/bin/sh\necho 'Healthy = true'\n",
    "roles/htcondor/vars/good.yml": "{domain: pool.test, start: Cpus > 0, script_mode: '0755'}\n",
    "roles/htcondor/vars/bad.yml": "{domain: pool.tset, start: (, script_mode: '0644'}\n",
}


def test_a_bad_version_of_a_role_is_stopped_and_a_good_one_passes(pool, tmp_path):
    write_files(tmp_path, ROLE | {"hosts.yml": json.dumps(lab_inventory(pool, "bob"))})
    before = traces(pool)

    def plan(*arguments):
        command = ("plan", "hosts.yml", "--playbook", "site.yml", "--format", "json", "-o", "plan.json")
        result = ansible("condorlint", *command, "--", *arguments, folder=tmp_path)
        assert result.returncode in (0, 1), result.stdout
        return result.returncode, json.loads((tmp_path / "plan.json").read_text())

    code, bad = plan("-e", "release=bad", "--limit", "ep1.pool.test")
    knobs = {knob for finding in bad["findings"] for knob in finding["knobs"]}
    assert knobs >= {"UID_DOMAIN", "START", "STARTD_CRON_HEALTH_EXECUTABLE"}, bad["findings"]
    assert (code, bad["changed_hosts"]) == (1, ["ep1.pool.test"])
    code, good = plan("-e", "release=good")
    assert (code, good["changed_hosts"]) == (0, ["ep1.pool.test", "ep2.pool.test"]), good["findings"]
    assert traces(pool) == before
    assert pool.run("ep1", "ls /usr/local/bin/healthcheck", check=False).returncode != 0
