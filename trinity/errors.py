"""Errors that reach the user, and the exit codes of every command."""

DONE = 0
FAILED = 1
REFUSED = 2
INCONCLUSIVE = 3
STILL_RUNNING = 124
INTERRUPTED = 130


class TrinityError(ValueError):
    """A refusal whose message is one line: the cause, then the next step."""

    def __init__(self, message: str, private: str = "") -> None:
        """`private` adds what only the user may see, such as a command line. No MCP client gets it."""
        super().__init__(message)
        self.private = private

    def __str__(self) -> str:
        return str(self.args[0])


class ConfigError(TrinityError):
    """A file that the user wrote cannot be used as it is."""


class NotFoundError(TrinityError, KeyError):
    """No task or instance has that name."""


class SelfDelegationError(TrinityError):
    """An agent has addressed itself."""


class DepthError(TrinityError):
    """Delegation has gone as deep or as wide as it may."""


class RootError(TrinityError):
    """A working folder lies outside the allowed roots."""


class StateError(TrinityError):
    """A flow's stored state cannot be read."""


class NewerStateError(StateError):
    """It is whole, but has parts that this build does not know."""


class StorageError(TrinityError):
    """The bus or the state folder cannot be read or written."""


class OutageError(StorageError):
    """The bus's server is out of reach, or cannot answer just now. The same request may work later."""
