"""`lint` on configuration in templates, scripts and YAML files. All of it is synthetic."""

from pathlib import Path

import pytest

from condorlint.render import lint as lint_text
from condorlint.render import render
from condorlint.render.terminal import Style
from condorlint.usecases.lint import lint

POOL = "CONDOR_HOST = cm\nDAEMON_LIST = MASTER\n"


@pytest.fixture
def lint_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def lint_file(name, text, path="."):
        Path(name).write_bytes(text.encode())
        return lint(path)

    return lint_file


# Each has the misspelt knob UID_DOMIAN, and nothing else to report.
CARRIERS = {
    "jinja": ("a.conf.j2", POOL + "{% if a %}\n  UID_DOMIAN = {{ x | d('}}') }}\n{% endif %}\n"),
    "jinja by content": ("a.conf", POOL + "{#\n note\n#}\nUID_DOMIAN = {{ x }}\n{{ extra }}\n"),
    "last branch": ("a.conf.j2", POOL + "{% if a -%}\nA = 1\n{%- else %}\nUID_DOMIAN = b\n{% endif %}\n"),
    "on one line": ("a.conf.j2", POOL + "{% if a %}NUM_CPUS = 1{% else %}UID_DOMIAN = b{% endif %}\n"),
    "raw": ("a.conf.j2", POOL + "{% raw %}UID_DOMIAN = b{% endraw %}\n"),
    "erb": ("a.conf.erb", POOL + "<% @a.each do |x| -%>\nUID_DOMIAN = <%= x %>\n<% end -%>\n"),
    "epp": ("a.epp", "<%- | $x | -%>\n" + POOL + "<% if $x { -%>\nUID_DOMIAN = <%= $x %>\n<% } -%>\n"),
    "terraform": ("a.tftpl", POOL + '%{ if a ~}\nUID_DOMIAN = ${join(",", x)}\n%{ endif ~}\n'),
    "variables": ("a.template", POOL + "$EXTRA\nNUM_CPUS = ${N:-2}\nUID_DOMIAN = $D\n"),
    "envsubst": ("a.conf", POOL + "NUM_CPUS = ${NUM_CPUS}\nUID_DOMIAN = ${D}\n"),
    "terraform by content": ("a.conf", POOL + "NUM_CPUS = ${cores}\nUID_DOMIAN = ${var.domain}\n"),
    "cloud-init": ("a.yaml", "write_files:\n- content: |\n    CONDOR_HOST = ${CM}\n    UID_DOMIAN = ${d}\n"),
    "echo on two lines": ("a.sh", 'echo "CONDOR_HOST = $a\nUID_DOMIAN = b" \\\n  >> condor_config\n'),
    "sed": ("a.conf", POOL + "NUM_CPUS = @CPUS@\nUID_DOMIAN = b\n"),
    "helm": (
        "map.yaml",
        "data:\n  50-a.conf: |\n    NUM_CPUS = {{ .Values.n }}\n{{- if .Values.a }}\n    UID_DOMIAN = b\n"
        "{{- end }}\n{{ .Values.extra | indent 4 }}\n    CONDOR_HOST = cm\n  b.ini: |\n    [a]\n    b = c\n",
    ),
    "ansible": (
        "tasks.yml",
        "- copy:\n    content: |\n      CONDOR_HOST = {{ cm }}\n      UID_DOMIAN = b\n    mode: 0644\n",
    ),
    "here-document": (
        "start.sh",
        "cat > 50-a.conf <<-EOF\n\tNUM_CPUS = $(nproc)\n\tLOG = \\$(LOCAL_DIR)\n\tUID_DOMIAN = $d\n\tEOF\n",
    ),
    "script in yaml": (
        "pod.yml",
        "args:\n- |\n  set -e\n  cat > 50-a.conf <<'EOF'\n  CONDOR_HOST = $(HOSTNAME)\n  UID_DOMIAN = b\n  EOF\n",
    ),
    "echo": (
        "Dockerfile",
        'FROM a\nRUN echo "NUM_CPUS = "$N >> /etc/condor/condor_config.local && \\\n'
        "    echo 'UID_DOMIAN = b' >> /etc/condor/condor_config.local\n",
    ),
    "powershell": ("a.ps1", '$text = @"\nCONDOR_HOST = $cm\nUID_DOMIAN = b\n"@\n'),
    "python": ("a.py", 'TEXT = """CONDOR_HOST = {cm}\nNUM_CPUS = %(n)d\nUID_DOMIAN = b"""\n'),
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize(("name", "text"), CARRIERS.values(), ids=CARRIERS)
def test_a_finding_points_at_the_carriers_own_text(name, text, newline, lint_file):
    report = lint_file(name, text.replace("\n", newline))
    assert [each.rule for each in report.findings] == ["unknown-knob"]
    (at,) = report.findings[0].locations
    assert at.text == text.split("\n")[at.line - 1]
    assert at.text[at.column - 1 :][: at.length] == "UID_DOMIAN"
    assert not report.incomplete


@pytest.mark.parametrize(
    ("text", "rule", "column"),
    [
        ("MAX_JOBS_RUNNING = {{ number_of_jobs }} # tuned", "trailing-comment", 41),
        ('SYSTEM_PERIODIC_HOLD_REASON = ifThenElse((QDate > {{ n }}, "a", "b")', "invalid-expression", 58),
        ("{% if a %}\nif true\n{% else %}\nif false\n{% endif %}\nA = 1", "config-parse-error", 1),
        ("NUM_CPUS {{ n }}", "config-parse-error", 1),
        ("{% if a %}\nNUM_CPUS = four\n{% else %}\nNUM_CPUS = 4\n{% endif %}", "invalid-number", 12),
        ("{% if a %}\nNUM_CPUS = {{ n }}\nNUM_CPUS = 4\n{% endif %}", "shadowed-setting", 1),
    ],
)
def test_what_the_text_decides_is_found(text, rule, column, lint_file):
    report = lint_file("a.conf.j2", f"{POOL}{text}\n")
    assert [(each.rule, each.locations[0].column) for each in report.findings] == [(rule, column)]


@pytest.mark.parametrize(
    "text",
    [
        "{% if a %}\nNUM_CPUS = 1\n{% elif b %}\nNUM_CPUS = 2\n{% else %}\nNUM_CPUS = 3\n{% endif %}",
        "NUM_CPUS = 1\n{% if a %}\nNUM_CPUS = 2\n{% endif %}\n{% if b %}\nNUM_CPUS = 3\n{% endif %}",
        "{% if a %}NUM_CPUS = 1{% endif %}\n{% if not a %}NUM_CPUS = 2{% endif %}",
        'START = {% for u in users %}Owner == "{{ u }}"{% if not loop.last %} || {% endif %}{% endfor %}',
        "START = True {{ more }}\nRANK = {{ a }} {{ operator }} {{ b }}",
        "ALLOW_READ = a, \\\n{% for h in hosts %}\n  {{ h }}, \\\n{% endfor %}\n  b",
        "ALLOW_READ = \\\n{% for h in hosts %}\n  {{ h }}{% if not loop.last %}, \\{% endif %}\n{% endfor %}\nA = 1",
        "{% if a %}\nALLOW_READ = a, \\\n{% else %}\nALLOW_READ = b, \\\n{% endif %}\n  c",
        "ALLOW_READ = a\n{%- if b -%}\n, b\n{%- endif %}",
        "ALLOW_READ = a, \\\n{# note #}\n  b",
        "{% for k, v in more.items() %}\n{{ k }} = {{ v }}\n{{ k }} {{ v }}\n{% endfor %}",
        "{% if a %}#{% endif %}NUM_CPUS = 2\n{{ '#' if a }} MEMORY = 2",
        "SLOT_TYPE_{{ n }} = cpus={{ c }}\nNUM_SLOTS_TYPE_{{ n }} = 1\nuse ROLE : {{ role }}",
        "TRUST_UID_DOMAIN = {{ trust }}\nLOWPORT = {{ low }}\nHIGHPORT = 10000\nUID_DOMAIN = {{ d }}",
        "SEC_DEFAULT_AUTHENTICATION_METHODS = FS, {{ m }}\nSEC_DEFAULT_ENCRYPTION = {{ e }}",
        "STARTD_ATTRS = $(STARTD_ATTRS) Site {{ more }}\nSite = {{ site | to_json }}",
        "JOB_TRANSFORM_NAMES = A\nJOB_TRANSFORM_A @=end\n{% if a %}\n SET B 1\n{% endif %}\n {{ more }}\n"
        " SET {{ name }} {{ value }}\n@end",
        "STARTD_CRON_JOBLIST = {{ jobs }}\nSTARTD_CRON_A_PERIOD = {{ p }}m\nSTARTD_CRON_A_EXECUTABLE = {{ e }}",
        "A{{ n }} = 1\nA{{ n }} = $(A{{ n }}) + 1",
        "COLLECTOR_REQUIREMENTS = isString(TARGET.grid_resource)",
        "if {{ flag }}\nNUM_CPUS = 1\nendif\ninclude : {{ folder }}/more",
        "{% if a %}\nif defined A\n{% else %}\nif defined B\n{% endif %}\nNUM_CPUS = 1\nelse\nNUM_CPUS = 2\nendif",
        "if defined A\n{% if a %}\nNUM_CPUS = 1\nendif\n{% else %}\nNUM_CPUS = 2\nendif\n{% endif %}",
        "if defined A\n{% if a %}\nelse\nNUM_CPUS = 1\n{% else %}\nelse\nNUM_CPUS = 2\n{% endif %}\nendif",
        "{% if a %}\nif defined A\n{% endif %}\nNUM_CPUS = 1\n{% if a %}\nendif\n{% endif %}",
        "{% macro slot(n) %}\ncpus={{ n }}, and more\n{% endmacro %}\nSLOT_TYPE_1 = {{ slot(1) }}",
    ],
)
def test_what_depends_on_a_tag_is_no_finding(text, lint_file):
    report = lint_file("a.conf.j2", f"{POOL}{text}\n", "a.conf.j2")
    assert (report.findings, report.incomplete, report.crashes) == ((), (), ())


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.conf.j2", POOL + "A = {{ a ] }}\n", "line 3 is not valid Jinja"),
        ("a.conf.j2", POOL + "A = {{ a\n", "its last Jinja tag is not closed"),
        ("a.yml", "a: b: c\nd: |\n  CONDOR_HOST = cm\n", "it is not valid YAML"),
    ],
)
def test_a_broken_carrier_makes_the_run_incomplete(name, text, cause, lint_file):
    for path in (".", name):
        (entry,) = lint_file(name, text, path).incomplete
        assert entry.reason == f"{name}: not checked, since {cause}"


@pytest.mark.parametrize("name", ["LOCAL_DIR", "scratch"])
def test_braces_around_a_macro_in_a_yaml_block_are_a_slip(name, lint_file):
    text = (
        f"data:\n  50-a.conf: |\n    scratch = /s\n    LOG = $(scratch)\n    EXECUTE = ${{{name}}}/execute\n"
    )
    assert [each.rule for each in lint_file("condor.yaml", text).findings] == ["undefined-macro"]


def test_a_secret_in_a_tag_stays_out(lint_file):
    text = POOL + "DB_PASSWORD = {{ p | default('first-s3cret') }}\nDB_PASSWORD = second-s3cret\n"
    report = lint_file("a.conf.j2", text)
    for output in (lint_text.render(report, Style()), render(report, "json"), render(report, "sarif")):
        assert "DB_PASSWORD" in output
        assert "s3cret" not in output
