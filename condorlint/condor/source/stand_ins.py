"""Stand-ins for HTCondor's `use` templates, made from the knob facts, for a reading without HTCondor."""

import re
from functools import lru_cache

from condorlint.condor.knobs import newer_than_facts, template
from condorlint.condor.source.macros import NAME
from condorlint.condor.source.reader import Missing
from condorlint.model.host import Version

_UNDECIDABLE = "$EVAL(template)"
_PROCESS_SWITCH = re.compile(
    r"IS(MASTER|STARTD|STARTER|SCHEDD|SHADOW|COLLECTOR|NEGOTIATOR|TOOL)|SUBSYSTEM|LOCALNAME"
)


def differs_by_process(name: str) -> bool:
    """Whether this built-in macro has no one value on a host."""
    return _PROCESS_SWITCH.fullmatch(name) is not None


@lru_cache(maxsize=512)
def template_body(version: Version | None, category: str, name: str) -> str | None:
    """Text that adds the template's daemons, and makes each other knob that it sets uncertain."""
    known = template(category, name)
    if known is None or not known.exists_in(version):
        if "$" in name or newer_than_facts(version):
            return None
        raise Missing
    uncertain = sorted(knob for knob in known.sets if NAME.fullmatch(knob))
    lines = []
    if known.daemons:
        uncertain = [knob for knob in uncertain if knob != "DAEMON_LIST"]
        kept = "" if known.replaces_daemons else "$(DAEMON_LIST) "
        lines.append(f"DAEMON_LIST = {kept}{' '.join(known.daemons)}")
    return "\n".join((*lines, f"if {_UNDECIDABLE}", *(f"{knob} = $({knob})" for knob in uncertain), "endif"))
