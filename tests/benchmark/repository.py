"""`lint` on a synthetic Ansible role, beside ansible-lint, and on a repository of many such roles."""

from tests.benchmark.measure import PROGRAMS, Row, cost

TEMPLATES, ROLES = 20, 10
_TEMPLATE = """# {{ ansible_managed }}
CONDOR_HOST = {{ condor_host }}
UID_DOMAIN = {{ condor_domain }}
ALLOW_WRITE = {% for host in condor_hosts %}{{ host }} {% endfor %}
{% if condor_executes %}
use ROLE : Execute
START = (TARGET.RequestMemory < NUMBER) && ({{ condor_start }})
STARTD_ATTRS = $(STARTD_ATTRS) Rack
Rack = "{{ condor_rack }}-NUMBER"
{% else %}
MAX_JOBS_RUNNING = NUMBER
SYSTEM_PERIODIC_HOLD = JobStatus == 2 && time() - EnteredCurrentStatus > {{ condor_limit }}
{% endif %}
"""
_TASK = """- name: Write file NUMBER
  ansible.builtin.template:
    src: NUMBER-site.conf.j2
    dest: /etc/condor/config.d/NUMBER-site.conf
    mode: "0644"
"""


def measure(folder):
    for number in range(ROLES):
        _write_role(folder / f"roles/condor{number}", first=100 + number * TEMPLATES)
    role = folder / "roles/condor0"
    one, many = (cost(PROGRAMS / "condorlint", "lint", path, cwd=folder) for path in (role, folder))
    theirs = cost(PROGRAMS / "ansible-lint", "--offline", role, cwd=folder)
    assert (one.status, many.status, theirs.status) == (0, 0, 0)
    yield Row(
        f"lint, {TEMPLATES} templates: CPU / ansible-lint",
        f"{one.cpu:.2f} s / {theirs.cpu:.2f} s",
        one.cpu / theirs.cpu,
        0.125,
    )
    yield Row(
        f"lint, {ROLES} such roles: CPU / one", f"{many.cpu:.2f} s / {one.cpu:.2f} s", many.cpu / one.cpu, 11
    )


def _write_role(role, first):
    """No two templates are equal, so that no result can be used again."""
    (role / "templates").mkdir(parents=True)
    (role / "tasks").mkdir()
    numbers = [str(first + number) for number in range(TEMPLATES)]
    for number in numbers:
        (role / f"templates/{number}-site.conf.j2").write_text(_TEMPLATE.replace("NUMBER", number))
    (role / "tasks/main.yml").write_text(
        "---\n" + "".join(_TASK.replace("NUMBER", number) for number in numbers)
    )
