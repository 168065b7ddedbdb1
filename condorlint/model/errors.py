"""Errors that are the user's to fix, as opposed to bugs."""


class InputError(Exception):
    """Bad usage or input. The message names the cause and the place, and is shown without a traceback."""
