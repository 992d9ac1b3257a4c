"""An agent's answer as it arrives, in bounded memory."""

from __future__ import annotations

from trinity import limits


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
