"""Following an agent's output as it grows."""

from __future__ import annotations

from trinity import limits
from trinity.agents import known
from trinity.agents.stream import EventStream
from trinity.agents.transcript import Transcript
from trinity.bus.tails import Tail
from trinity.runner import journal, run_files
from trinity.text import one_line, storable


class Output:
    def __init__(self, path: str, cli: str | None) -> None:
        self.path = path
        self.stream = EventStream(known.load(cli)) if cli else None
        self.transcript = self.stream.transcript if self.stream else Transcript()
        self._position = 0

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


def last_activity(path: str) -> str:
    """What the agent was last seen doing, from the end of its output."""
    entry = journal.load(path)
    end = (run_files.size(path) or 0) if entry.stdout_bytes is None else entry.stdout_bytes
    recent = run_files.read(path, max(0, end - run_files.CHUNK), min(end, run_files.CHUNK))
    if entry.cli:
        stream = EventStream(known.load(entry.cli))
        stream.feed(recent)
        if stream.transcript.recognised:
            return stream.transcript.activity
    return _last_line(recent.strip() or run_files.tail(run_files.stderr_file(path), 4096))


def _last_line(printed: bytes) -> str:
    return one_line(b"".join(printed.strip()[-4096:].splitlines()[-1:]).decode(errors="replace"), 150)
