"""The exceptions, which carry the engine's messages."""

from ._results import BookResults


class Error(Exception):
    """The base of gpumc's exceptions."""


class InputError(Error, ValueError):
    """A trade, book, market or option was refused."""


class RunError(Error, RuntimeError):
    """A device, an allocation or a payoff failed. `results` holds whatever was priced."""

    results: BookResults | None = None


class ToleranceError(RunError):
    """The budget ran out first. The estimates in `results` and their errors still hold."""
