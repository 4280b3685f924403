"""The one error that bad input raises."""


class InputError(ValueError):
    """Input that sayagain cannot use. The message names the cause and is fit to show a user."""
