"""Errors that reach the user, and the exit codes of every command."""

DONE = 0
FAILED = 1
REFUSED = 2
STILL_RUNNING = 124
INTERRUPTED = 130


class TrinityError(Exception):
    """A refusal whose message is one line: the cause, then the next step."""


class ConfigError(TrinityError):
    """A file that the user wrote cannot be used as it is."""


class NotFoundError(TrinityError):
    """No task or instance has that name."""


class DepthError(TrinityError):
    """Delegation has gone as deep or as wide as it may."""


class RootError(TrinityError):
    """A working folder lies outside the allowed roots."""


class StorageError(TrinityError):
    """The bus or the state folder cannot be read or written."""
