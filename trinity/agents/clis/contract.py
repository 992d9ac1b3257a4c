"""What a module for a known CLI provides."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from enum import Enum

from trinity.agents.clis.event import Event
from trinity.agents.transcript import Transcript
from trinity.hints import NamedTuple
from trinity.model import Access

# Never starts with a dash, so a pointer from a cloned repository cannot become a flag.
PLAIN_ID = r"[A-Za-z0-9][A-Za-z0-9_.:-]{0,127}"


class Turn(NamedTuple):
    """One call of an agent."""

    prompt: str
    access: Access
    cwd: str
    folder: str  # where the files of a `Command` are written
    env: Mapping[str, str]
    session_id: str | None = None
    project_trusted: bool = True  # whether the CLI may obey its own settings files in the project
    version: int = 1  # the CLI's major version, where its `prepare` asks for that
    session_agent: str = ""  # for a CLI whose session remembers which of its own agents had the last turn
    allow: tuple[str, ...] = ()  # under `edit`, it may also run the commands that start with one of these
    model: str | None = None
    effort: str | None = None
    usd_left: float | None = None  # of its budget, for a CLI that has a cap of its own

    @property
    def obeys_project(self) -> bool:
        """Even a trusted project's hooks and servers may write, so `read` does without them."""
        return self.project_trusted and self.access is not Access.READ

    @property
    def literal_prompt(self) -> str:
        """The prompt, for a CLI that would take a leading slash for one of its own commands."""
        return "\n" + self.prompt if self.prompt.startswith("/") else self.prompt


class Command(NamedTuple):
    args: tuple[str, ...]
    stdin: str = ""
    env: Mapping[str, str] = {}  # added to the turn's
    files: Mapping[str, str] = {}  # name in the turn's folder: text


# Runs the CLI for a moment, with other arguments than a turn's, and gives what it printed.
Ask = Callable[[Command], str]


class Allows(Enum):
    """What a CLI makes of a command that is allowed under `edit`."""

    NOTHING = "nothing"  # it has no rule for one command
    EXACTLY = "exactly"  # it runs that command, with any further arguments
    ANYWAY = "anyway"  # it runs every command, in a sandbox


class Meter(NamedTuple):
    """What a CLI tells of its spending."""

    tokens: bool = False
    dollars: bool = False


class Cli(NamedTuple):
    name: str
    # From the arguments that follow the executable in a `cli` string, to the ones for this turn.
    command: Callable[[tuple[str, ...], Turn], Command]
    # Note one line of output in the transcript. False means that it is none of this CLI's events.
    read: Callable[[Event, Transcript], bool]
    # Variables that name this CLI's server. Without them it would send its key to another vendor.
    endpoints: tuple[str, ...] = ()
    session_pattern: str = PLAIN_ID
    # The project's files that can make this CLI run commands or call another server: a glob pattern, and
    # the keys that can. Those are dotted paths in JSON, and regular expressions in `.env` files and in
    # Markdown's front matter. With no keys, the whole file counts.
    project_files: Mapping[str, tuple[str, ...]] = {}
    # The same, for files that the CLI keeps for its user: they count only if they came with the repository.
    committed_files: Mapping[str, tuple[str, ...]] = {}
    # Whether `command` can switch those files off. If not, a run is refused until they are trusted.
    skips_project_files: bool = False
    silent_when_stale: bool = False  # asked to resume a session that is gone, it fails without a word
    # Fills in what `command` has to know of the installed CLI, and drops a session that it cannot resume.
    prepare: Callable[[tuple[str, ...], Turn, Ask], Turn] | None = None
    allows: Allows = Allows.NOTHING
    efforts: str = ""  # the levels that it takes, as a regular expression
    names_provider: bool = False  # it takes a model as PROVIDER/MODEL
    meter: Meter = Meter()
    # Once it has exited, note in the transcript what it wrote to the turn's folder.
    read_files: Callable[[str, Transcript], None] | None = None
