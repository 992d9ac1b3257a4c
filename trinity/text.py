"""Making users' and agents' text safe to store and to show."""

from __future__ import annotations

import re

_ESCAPES = r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)"
_CONTROLS = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"


def storable(text: str) -> str:
    """Replace lone surrogates, which JSON can spell and UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def printable(text: str) -> str:
    """Drop whatever a terminal would obey instead of showing."""
    return re.sub(f"{_ESCAPES}|{_CONTROLS}", "", text)


def one_line(text: str, width: int = 200) -> str:
    """The start of `text` as one printable line of at most `width` characters."""
    start = text.lstrip()[: width * 8]
    line = start if start.isprintable() else printable(start.replace("\r", " "))
    line = " ".join(line.split())
    return line if len(line) <= width else line[: width - 1] + "…"


def dollars(amount: float) -> str:
    """An amount under a cent gets more digits, so that it does not read as zero."""
    return f"${amount:.4f}" if 0 < amount < 0.01 else f"${amount:.2f}"


def duration(seconds: float) -> str:
    minutes, rest = divmod(max(0, round(seconds)), 60)
    hours, minutes = divmod(minutes, 60)
    if hours:
        return f"{hours}h {minutes}m"
    return f"{minutes}m {rest}s" if minutes else f"{rest}s"


def size(count: float) -> str:
    for unit in ("", "K", "M"):
        if count < 1024:
            return f"{count:.1f}{unit}" if unit else f"{count:.0f}"
        count /= 1024
    return f"{count:.1f}G"
