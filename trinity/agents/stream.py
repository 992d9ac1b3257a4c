"""Splitting a CLI's output into events, however it arrives and however long it is."""

from __future__ import annotations

import json

from trinity import limits
from trinity.agents.clis.contract import Cli
from trinity.agents.clis.event import Event
from trinity.agents.transcript import Transcript


class EventStream:
    """Lines that start with `{` are events. Any others are passed over without being held in memory."""

    def __init__(self, cli: Cli) -> None:
        self.transcript = Transcript()
        self.oversized = False  # a line was too long to read as an event
        self._cli = cli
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
            if self._cli.read(Event(json.loads(line)), self.transcript):
                self.transcript.recognised = True
        except (ValueError, RecursionError):
            return
