"""The macros of a transform: its own, then the job's attributes as MY.Name, then the configuration's."""

from __future__ import annotations

from dataclasses import dataclass, field

from condorlint.condor import classad
from condorlint.condor.classad.nodes import Literal
from condorlint.condor.job_ad import JobAd
from condorlint.condor.source import expansion
from condorlint.condor.source.expansion import Unknown
from condorlint.condor.source.macros import Reference, scan
from condorlint.condor.traced import Traced
from condorlint.model.host import Version
from condorlint.model.secrets import is_redacted
from condorlint.model.settings import Config

# The transform engine defines these, with values that differ by version and by how the job was submitted.
BUILT_IN_MACROS = frozenset(
    {"ISCLUSTERAD", "LATEMATERIALIZATION", "ITERATING", "ISLINUX", "ISWINDOWS"}
    | {"ITEMINDEX", "ROW", "STEP", "XFORMID", "RULESFILE"}
)
# The macros by which a route tells the router how to treat it.
ROUTE_OPTIONS = frozenset(
    "MAXJOBS MAXIDLEJOBS TARGETUNIVERSE EDITJOBINPLACE FAILURERATETHRESHOLD JOBFAILURETEST "
    "JOBSHOULDBESANDBOXED SENDIDTOKENS".split()
)
_MAX_REPLACEMENTS = 500
_MAX_LENGTH = 100_000


class Failure(Exception):
    """The reason why HTCondor gives up on the job."""


@dataclass
class Macros:
    """One job's macros, which stay defined from one transform to the next."""

    view: Config
    version: Version | None
    # By upper-case name. None is a value that is not known.
    own: dict[str, Traced | None] = field(default_factory=dict)

    def look_up(self, name: str, ad: JobAd) -> Traced | None:
        """Return the unexpanded value, or None if there is none, or raise Unknown."""
        key = name.upper()
        if key in self.own or key in BUILT_IN_MACROS:
            value = self.own.get(key)
            if value is None:
                raise Unknown
            return value
        if key.startswith("MY.") and (attribute := ad.attribute(name[3:])):
            if not attribute.is_known:
                raise Unknown
            return self._unquoted(attribute.written)
        return Traced.raw(self.view[name]) or None

    def _unquoted(self, expression: Traced) -> Traced:
        tree = classad.tree_of(expression.text, self.version)
        if tree is None:
            raise Unknown
        if isinstance(tree, Literal) and isinstance(tree.value, str):
            return expression.becomes(tree.value)
        return expression

    def define(self, name: str, value: Traced, ad: JobAd) -> None:
        """Set the macro with only its own name expanded, or raise Unknown."""
        for reference in reversed(list(scan(value.text, nested=False))):
            if reference.kind == "macro" and reference.name.upper() == name.upper():
                value = value[: reference.start] + self._macro(reference, value, ad) + value[reference.end :]
        if len(value.text) > _MAX_LENGTH:
            raise Unknown
        self.own[name.upper()] = value

    def expand(self, text: Traced, ad: JobAd) -> Traced:
        """Return the text with its macros filled in, or raise Unknown or Failure."""
        for _ in range(_MAX_REPLACEMENTS):
            if len(text.text) > _MAX_LENGTH or is_redacted(text.text):
                break
            reference = next(filter(_is_expanded, scan(text.text, nested=False)), None)
            if reference is None:
                plain = expansion.expand(text.text, lambda _: None)  # Only $(DOLLAR) is left.
                return text if plain in (None, text.text) else text.becomes(str(plain))
            if reference.kind == "function":
                call = text[reference.start : reference.end]
                value = call.becomes(self._function(reference, call.text, ad))
            else:
                value = self._macro(reference, text, ad)
            text = text[: reference.start] + value + text[reference.end :]
        raise Unknown

    def _macro(self, reference: Reference, text: Traced, ad: JobAd) -> Traced:
        default = text[reference.end - 1 - len(reference.default or "") : reference.end - 1]
        return self.look_up(reference.name, ad) or default

    def _function(self, reference: Reference, call: str, ad: JobAd) -> str:
        if reference.function in ("SUBSTR", "CHOICE"):
            return self._as_in_config(call, ad)
        if "," in reference.body:
            raise Unknown
        # Where no macro has the name, these functions take the name itself.
        given = self.look_up(reference.body, ad)
        text = self._as_in_config(reference.body if given is None else given.text, ad)
        match reference.function:
            case "F" | "Fq":
                bare = text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text
                return bare if reference.function == "F" else f'"{bare}"'
            case "INT" | "REAL":
                number = classad.read_number(text, self.version, real=reference.function == "REAL")
                if number is None:
                    raise Failure(f"the argument of {call} is not a number, which ends the daemon")
                if number is not classad.UNKNOWN and abs(number) < float("inf"):
                    return str(int(number)) if reference.function == "INT" else f"{number:.16G}"
            case "STRING":
                value = JobAd().evaluate(text, self.version)
                if value is not classad.UNKNOWN:
                    return value if isinstance(value, str) else text
            case "EVAL":
                return macro_text(ad.evaluate(text, self.version))
        raise Unknown

    def _as_in_config(self, text: str, ad: JobAd) -> str:
        expanded = expansion.expand(text, lambda name: (self.look_up(name, ad) or Traced()).text)
        if expanded is None or is_redacted(expanded):
            raise Unknown
        return expanded


def _is_expanded(reference: Reference) -> bool:
    is_plain_macro = expansion.is_macro(reference) and reference.body.upper() != "DOLLAR"
    return is_plain_macro or reference.kind == "function"


def macro_text(value: classad.Value) -> str:
    """Return the value as a macro holds it, a string without its quotes, or raise Unknown."""
    text = value if isinstance(value, str) else classad.literal(value)
    if text is None:
        raise Unknown
    return text
