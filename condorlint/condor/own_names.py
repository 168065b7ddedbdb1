"""A host's own names and addresses, which make equal configurations look different."""

from __future__ import annotations

from condorlint.model.settings import Config

# The full name comes first, because it holds the short one.
OWN_NAME_MACROS = ("FULL_HOSTNAME", "IP_ADDRESS", "IPV4_ADDRESS", "IPV6_ADDRESS", "HOSTNAME")


class OwnNames:
    """Finds a host's own names in text, in any letter case and only as whole words."""

    def __init__(self, config: Config) -> None:
        self._macros = [(text.lower(), name) for name in OWN_NAME_MACROS if (text := config[name].expanded)]

    def occur_in(self, lower_case_text: str) -> bool:
        return any(own in lower_case_text for own, _ in self._macros)

    def mask(self, text: str) -> str:
        """The text with the macro, such as `$(HOSTNAME)`, in the place of each name."""
        return self._replace(text, "$({})")

    def blank(self, text: str) -> str:
        """The text with a mark that no file can hold in the place of each name."""
        return self._replace(text, "\0{}\0")

    def _replace(self, text: str, form: str) -> str:
        lower = text.lower()
        for own, macro in self._macros:
            if own in lower:
                text = _replace_word(text, own, form.format(macro))
        return text


def _replace_word(text: str, own: str, replacement: str) -> str:
    # A regular expression for each host would be slow to compile.
    lower = text.lower()
    if len(lower) != len(text):
        lower = text
    kept, start, at = [], 0, lower.find(own)
    while at >= 0:
        end = at + len(own)
        if not lower[at - 1 : at].isalnum() and not lower[end : end + 1].isalnum():
            kept += [text[start:at], replacement]
            start = end
        at = lower.find(own, end)
    return "".join(kept) + text[start:]
