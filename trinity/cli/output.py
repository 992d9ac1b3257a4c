"""Printing JSON, tables and text, to a terminal or a pipe."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterable, Sequence

from trinity.text import one_line, printable


def wants_json(flag: bool) -> bool:
    """For commands that give a pipe JSON and a terminal a table."""
    return flag or not sys.stdout.isatty()


def print_json(value: object) -> None:
    text = json.dumps(value, indent=2, ensure_ascii=False)
    if sys.stdout.isatty():  # JSON escapes the other control characters itself
        text = re.sub("[\x7f-\x9f]", lambda match: f"\\u{ord(match[0]):04x}", text)
    print(text)


def print_text(text: str) -> None:
    print(printable(text) if sys.stdout.isatty() else text)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A table that fits a terminal, or Markdown for a pipe."""
    cells = [[one_line(cell, 1000) for cell in row] for row in rows]
    if sys.stdout.isatty():
        from trinity.cli import board

        board.print_table(headers, cells)
        return
    for row in (headers, ["---"] * len(headers), *cells):
        print("| " + " | ".join(re.sub(r"(\\*)\|", r"\1\1\\|", cell) for cell in row) + " |")
