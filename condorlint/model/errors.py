"""Errors that are not bugs."""


class InputError(Exception):
    """Bad usage or input. The message names the cause and the place, and is shown without a traceback."""


class UnknownEvidence(Exception):
    """A check asked for something that could not be collected. Its rule is then "not evaluated"."""
