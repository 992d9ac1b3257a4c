"""Text with code in backticks or fences. That is the only markup of someone else's that a report follows."""

from __future__ import annotations

from collections.abc import Iterator

from trinity.patterns import lazy
from trinity.review.markdown import escape
from trinity.text import printable

_CODE = lazy(r"(?<!`)`([^`\n]+)`(?!`)")
_FENCE = lazy(r"(?m)^```[\w+-]*[ \t]*$")


def blocks(text: str) -> Iterator[tuple[str, bool]]:
    """Each run of lines in `text`, and whether it is code between fences."""
    parts = enumerate(part.strip("\n") for part in _FENCE.split(printable(text)))
    return ((part, n % 2 == 1) for n, part in parts if part.strip())


def split(text: str) -> Iterator[tuple[str, bool]]:
    """Each part of `text`, and whether it is code."""
    return ((part, n % 2 == 1) for n, part in enumerate(_CODE.split(text)) if part)


def as_markdown(text: str) -> str:
    """`text` on one line, such that Markdown shows its code as code and obeys nothing else in it."""
    line = " ".join(printable(text.replace("\r", " ")).split())
    return "".join(f"`{part}`" if is_code else _escaped(part) for part, is_code in split(line))


def _escaped(part: str) -> str:
    return " " if part == " " else " " * part.startswith(" ") + escape(part) + " " * part.endswith(" ")
