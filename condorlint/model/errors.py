"""Errors that are not bugs."""


class InputError(Exception):
    """Bad usage or input, with a message for the user that names the cause and the place."""


class UnknownEvidence(Exception):
    """A check asked for something that could not be collected, so its rule is not evaluated."""
