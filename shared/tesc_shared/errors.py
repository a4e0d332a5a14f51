"""Errors meant for users. Each names cause and remedy, and none repeats the user's text."""

from collections.abc import Iterable


class TescError(Exception):
    """Base of every error that TESC reports without a traceback."""


class BadInput(TescError):
    """The request, frame, file or setting is wrong; sending it again will not help."""


class TooLarge(BadInput):
    """The input is past a stated limit."""


class BundleError(TescError):
    """A bundle is missing, damaged, of a newer format, or not the one a frame was made with."""


class Unavailable(TescError):
    """A peer, disk or download is down or overloaded; trying again may work."""


def require_choice(what: str, value: object, choices: Iterable[str]) -> None:
    """Refuse a value that is not one of `choices`, listing those that are."""
    choices = list(choices)
    if value not in choices:
        raise BadInput(f"Unknown {what}. Choose one of: {', '.join(choices)}.")
