"""Following an agent's output as it grows, and splitting it into events, however it arrives and however long it is."""

from __future__ import annotations

import json
import os

from trinity import limits
from trinity.agents import known
from trinity.agents.clis.contract import Cli
from trinity.agents.clis.event import Event
from trinity.agents.transcript import Transcript
from trinity.bus.leases import Tail
from trinity.runner import journal, run_files
from trinity.runner.journal import EarlierTurns
from trinity.text import one_line, storable


class EventStream:
    """Lines that start with `{` are events. Any others are passed over without being held in memory."""

    def __init__(self, cli: Cli) -> None:
        self.transcript = Transcript()
        self.oversized = False  # a line was too long to read as an event
        self.cli = cli
        self._line: bytearray | None = None  # the event that is being received
        self._at_line_start = True

    def feed(self, data: bytes) -> None:
        position = 0
        while position < len(data):
            if self._line is None:
                if not (self._at_line_start and data.startswith(b"{", position)):
                    position = data.find(b"\n{", position) + 1
                    if not position:
                        break
                self._line = bytearray()
            end = data.find(b"\n", position)
            self._line += data[position : len(data) if end < 0 else end]
            if len(self._line) > limits.EVENT_BYTES:
                self._line, self.oversized = None, True
            if end < 0:
                break
            self.close()
            position, self._at_line_start = end + 1, True
        if data:
            self._at_line_start = data.endswith(b"\n")

    def close(self) -> None:
        """Take what has arrived of the current line as all of it."""
        if self._line is None:
            return
        line, self._line = self._line.decode(errors="replace"), None
        try:
            if self.cli.read(Event(json.loads(line)), self.transcript):
                self.transcript.recognised = True
        except (ValueError, RecursionError):
            return


class Output:
    """That of a task's last turn, which follows the `earlier` ones' in the same files."""

    def __init__(self, path: str, cli: str | None, earlier: EarlierTurns | None = None) -> None:
        self.path = path
        self.start, self.errors_start = (earlier.stdout_bytes, earlier.stderr_bytes) if earlier else (0, 0)
        self.stream = EventStream(known.load(cli)) if cli else None
        self.transcript = self.stream.transcript if self.stream else Transcript()
        self._position = self.start

    @property
    def size(self) -> int:
        return max(0, (run_files.size(self.path) or 0) - self.start)

    def last_printed(self, length: int) -> bytes:
        return run_files.tail(self.path, length, self.start)

    def last_errors(self, length: int) -> bytes:
        return run_files.tail(run_files.stderr_file(self.path), length, self.errors_start)

    def advance(self) -> bool:
        """Read some more events, and say whether there was anything to read."""
        if self.stream is None or (run_files.size(self.path) or 0) <= self._position:
            return False
        data = run_files.read(self.path, self._position, run_files.CHUNK)
        self._position += len(data)
        self.stream.feed(data)
        return bool(data)

    def tail(self) -> Tail:
        skipped = max(0, (run_files.size(self.path) or 0) - limits.TAIL_BYTES)
        stdout = run_files.read(self.path, skipped, limits.TAIL_BYTES)
        stderr = run_files.tail(run_files.stderr_file(self.path), limits.TAIL_BYTES)
        activity = self.transcript.activity if self.transcript.recognised else _last_line(stdout.strip() or stderr)
        return Tail(skipped, stdout, stderr, storable(activity))

    def finish(self) -> None:
        while self.advance():
            pass
        if self.stream:
            self.stream.close()
            if self.stream.cli.read_files:
                self.stream.cli.read_files(os.path.dirname(self.path), self.transcript)


def last_activity(path: str) -> str:
    """What the agent was last seen doing, from the end of its output."""
    entry = journal.load(path)
    end = (run_files.size(path) or 0) if entry.stdout_bytes is None else entry.stdout_bytes
    start = max(entry.earlier.stdout_bytes, end - run_files.CHUNK)
    recent = run_files.read(path, start, max(0, end - start))
    if entry.cli:
        stream = EventStream(known.load(entry.cli))
        stream.feed(recent)
        if stream.transcript.recognised:
            return stream.transcript.activity
    return _last_line(recent.strip() or run_files.tail(run_files.stderr_file(path), 4096, entry.earlier.stderr_bytes))


def _last_line(printed: bytes) -> str:
    return one_line(b"".join(printed.strip()[-4096:].splitlines()[-1:]).decode(errors="replace"), 150)
