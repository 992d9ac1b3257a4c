"""Following an agent's output as it grows."""

from __future__ import annotations

from trinity.agents import known
from trinity.agents.stream import EventStream
from trinity.agents.transcript import Transcript
from trinity.runner import files, journal
from trinity.text import one_line


class Output:
    def __init__(self, path: str, cli: str | None) -> None:
        self.path = path
        self.stream = EventStream(known.load(cli)) if cli else None
        self.transcript = self.stream.transcript if self.stream else Transcript()
        self._position = 0

    def advance(self) -> bool:
        """Read some more events, and say whether there was anything to read."""
        if self.stream is None or (files.size(self.path) or 0) <= self._position:
            return False
        data = files.read(self.path, self._position, files.CHUNK)
        self._position += len(data)
        self.stream.feed(data)
        return bool(data)

    def finish(self) -> None:
        while self.advance():
            pass
        if self.stream:
            self.stream.close()


def last_activity(path: str) -> str:
    """What the agent was last seen doing, from the end of its output."""
    entry = journal.load(path)
    end = (files.size(path) or 0) if entry.stdout_bytes is None else entry.stdout_bytes
    recent = files.read(path, max(0, end - files.CHUNK), min(end, files.CHUNK))
    if entry.cli:
        stream = EventStream(known.load(entry.cli))
        stream.feed(recent)
        if stream.transcript.recognised:
            return stream.transcript.activity
    recent = recent.strip() or files.tail(files.stderr_file(path), 4096).strip()
    return one_line(b"".join(recent[-4096:].splitlines()[-1:]).decode(errors="replace"), 150)
