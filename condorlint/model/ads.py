"""ClassAds as collected: attribute names and the text of their expressions."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

_STRING = re.compile(r'"((?:[^"\\]|\\"|\\(?!")|\\(?="$))*)"')


@dataclass(frozen=True, slots=True)
class Ad:
    """A ClassAd, with the names of its attributes in lower case."""

    attributes: Mapping[str, str]

    def __contains__(self, name: str) -> bool:
        return name.lower() in self.attributes

    def expression(self, name: str) -> str | None:
        return self.attributes.get(name.lower())

    def text(self, name: str) -> str | None:
        """The value, if it is a string literal."""
        written = self.attributes.get(name.lower(), "")
        if written.count('"') == 2 and written[0] == written[-1] == '"' and "\\" not in written:
            return written[1:-1]
        match = _STRING.fullmatch(written)
        return match[1].replace('\\"', '"') if match else None

    def number(self, name: str) -> float | None:
        """The value, if it is a finite numeric literal."""
        try:
            number = float(self.attributes.get(name.lower(), ""))
        except ValueError:
            return None
        return number if number - number == 0 else None

    def is_true(self, name: str) -> bool:
        return self.attributes.get(name.lower(), "").lower() == "true"

    @property
    def machine(self) -> str:
        """The name of the host that sent it, in lower case."""
        return (self.text("Machine") or "").lower()

    @property
    def kind(self) -> str:
        """`MyType` in lower case: machine, startd, daemonmaster, scheduler, negotiator, credd, collector..."""
        return (self.text("MyType") or "").lower()
