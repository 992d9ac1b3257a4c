"""What a known CLI's events have said so far, in bounded memory."""

from __future__ import annotations

from collections.abc import Iterable

from trinity import limits
from trinity.agents.failures import classify
from trinity.hints import NamedTuple, TypeVar
from trinity.model import Failure, Usage
from trinity.text import one_line

T = TypeVar("T")
MOST_REFUSALS = 20
_MOST_RECENT = 200
MOST_WRITTEN = 10_000
_LONGEST_PATH = 4096
LONGEST_COMMAND = 1000
# No access level gives these tools to a headless CLI, so a call of one is no refusal.
_QUESTION_TOOLS = ("AskUserQuestion", "ask_user_question", "ask_user", "AskUser", "question")
CUT_OFF = "its answer was cut off at the model's limit on output."
FILTERED = "its answer was stopped by the vendor's content filter."


class Answer:
    """The last message, after any that had already ended a turn. Messages before a tool call are only narration."""

    def __init__(self) -> None:
        self._kept = bytearray()
        self._latest = bytearray()
        self._cut_from_kept = self._cut_from_latest = 0
        self._open = False  # no tool call has followed the latest message
        self._unfinished = False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Answer) and vars(self) == vars(other)

    def __bool__(self) -> bool:
        return bool(self._kept or self._latest)

    @property
    def whole(self) -> tuple[bytes, int]:
        """The text, and how many bytes are missing from its middle."""
        parts = (self._kept,) if self._kept == self._latest else (self._kept, self._latest)
        return b"\n\n".join(filter(None, parts)), self._cut_from_kept + self._cut_from_latest

    @property
    def beginning(self) -> str:
        return self._latest[:600].decode(errors="ignore")

    def ends_with(self, text: str) -> bool:
        return self._open and self._latest.endswith(text.encode(errors="replace"))

    def add_message(self, text: str) -> None:
        self._open = self._open and self._unfinished
        self.add_piece(text)

    def add_piece(self, text: str) -> None:
        if not self._open:
            self._latest, self._cut_from_latest = bytearray(), 0
        self._open, self._unfinished = True, False
        self._latest += text.encode(errors="replace")
        self._cut_from_latest += _trim(self._latest)

    def close(self) -> None:
        """A tool call follows, so the next message replaces this one."""
        self._open = False

    def expect_rest(self) -> None:
        """The message was cut off, and the next one goes on from there."""
        self._unfinished = True

    def keep(self) -> None:
        """The message ended a turn, so whatever is said later adds to it."""
        if self._open:
            text, cut = self.whole
            self._kept, self._latest, self._cut_from_latest = bytearray(text), bytearray(), 0
            self._cut_from_kept = cut + _trim(self._kept)
            self._open = False


def _trim(text: bytearray) -> int:
    """Drop what is over the limit from the middle, and say how much that was."""
    excess, half = max(0, len(text) - limits.RESULT_BYTES), limits.RESULT_BYTES // 2
    del text[half : half + excess]
    return excess


def remember(recent: dict[str, T], key: str, value: T) -> None:
    recent[key[:200]] = value
    if len(recent) > _MOST_RECENT:
        del recent[next(iter(recent))]


class Problem(NamedTuple):
    failure: Failure
    message: str


class Transcript:
    def __init__(self) -> None:
        self.recognised = False  # some output was in the expected format
        self.session_id: str | None = None
        self.acted = False  # the model has spoken or called a tool
        self.activity = ""
        self.refusals: list[str] = []
        self.refused_commands: list[str] = []  # those of the refusals that were shell commands, as the model wrote them
        # The files that its edit tools named, even in a call that failed: absolute, or from the run's folder.
        self.written: set[str] = set()
        self.usage = Usage()  # of this run
        self.session_usage = Usage()  # of the conversation, where the CLI tells nothing else
        self.running = Usage()  # of this run's responses so far, where the CLI gives the true total only at the end
        self.resets_at: str | None = None  # when a quota that it ran out of comes back
        self.problem: Problem | None = None  # an error that the model has not got past
        self.hopeless = False  # the CLI is only going to retry a key that was refused
        self.finished = False  # the CLI has printed its final event
        self.excused = False  # it has answered in full, and will exit with 1 all the same
        self.notes: set[str] = set()  # whatever a CLI's module has to remember between events
        self.asked = False  # its last tool call put a question to the user
        self.answer = Answer()
        # The latest tool calls and responses, by their ids.
        self.recent_calls: dict[str, tuple[str, str, str]] = {}  # the arguments for `refused`
        self._responses: dict[str, Usage] = {}
        self._stopped = False  # a successful final event does not clear the problem

    @property
    def so_far(self) -> Usage:
        """The least that this run has used, at any time during it."""
        pairs = ([each for each in pair if each is not None] for pair in zip(self.usage, self.running))
        return Usage._make(max(pair, default=None) for pair in pairs)

    def session(self, session_id: str) -> None:
        self.session_id = session_id or self.session_id

    def says(self, text: str) -> None:
        """A whole message. The last one is the answer."""
        if text.strip():
            self.answer.add_message(text)
            self._progress("text: " + one_line(self.answer.beginning, 150))

    def says_more(self, piece: str) -> None:
        """The next piece of a message."""
        self.answer.add_piece(piece)
        self._progress("text: " + one_line(self.answer.beginning, 150))

    def calls(self, tool: str, subject: str) -> None:
        self.answer.close()
        self.asked = tool in _QUESTION_TOOLS
        self._progress(one_line(f"tool: {tool} {subject}", 150))

    def writes(self, paths: Iterable[str]) -> None:
        for path in paths:
            if 0 < len(path) <= _LONGEST_PATH and "\0" not in path and len(self.written) < MOST_WRITTEN:
                self.written.add(path)

    def _progress(self, activity: str) -> None:
        self.activity = activity
        self.acted = True
        self.problem = self.resets_at = None
        self.hopeless = self.finished = self._stopped = False

    def uses(self, more: Usage) -> None:
        """Add to this run's usage."""
        self.usage = Usage.total([self.usage, more], of_known=True)

    def responded(self, response_id: str, usage: Usage) -> None:
        """Add a response to the running usage. Each of its events may repeat its counts, or raise them."""
        before = self._responses.get(response_id, Usage())
        more = Usage._make(now and max(0, now - (then or 0)) for now, then in zip(usage, before))
        self.running = Usage.total([self.running, more], of_known=True)
        remember(self._responses, response_id, Usage.total([before, more], of_known=True))

    def refused(self, tool: str, subject: str, command: str = "") -> None:
        command = command.strip()[:LONGEST_COMMAND]
        if command and command not in self.refused_commands and len(self.refused_commands) < MOST_REFUSALS:
            self.refused_commands.append(command)
        refusal = one_line(f"{tool} ({subject})" if subject else tool)
        if tool not in _QUESTION_TOOLS and refusal not in self.refusals and len(self.refusals) < MOST_REFUSALS:
            self.refusals.append(refusal)

    def fails(self, message: str, status: int | None = None) -> None:
        """An error. A later, vaguer one does not hide a known cause."""
        problem = Problem(classify(message[:4000], status), one_line(message, 500))
        if problem.failure is not Failure.ERROR or not self.problem or self.problem.failure is Failure.ERROR:
            self.problem = problem
        if problem.failure is Failure.QUOTA:
            from trinity.agents import resets  # few runs need it

            self.resets_at = resets.from_text(message[:4000]) or self.resets_at
        self.activity = one_line(f"error: {message}", 150)

    def stops(self, message: str) -> None:
        """The work was blocked or cut off. Unless the model goes on, the run fails even if the CLI reports success."""
        self.fails(message)
        self._stopped = True

    def retries(self, message: str, status: int | None = None) -> None:
        """An error that the CLI is about to retry."""
        self.fails(message, status)
        self.hopeless = classify(message[:4000], status) is Failure.AUTH

    def succeeds(self) -> None:
        """The final event of a good run. It clears an earlier error only if there is an answer."""
        self.finished = True
        if self.answer and not self._stopped:
            self.problem, self.hopeless = None, False
