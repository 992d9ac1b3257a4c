"""Drawing for people. rich is slow to load, so this module is loaded only for a terminal."""

from __future__ import annotations

from collections.abc import Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

NARROW = 20


def print_table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for position, header in enumerate(headers):
        # Ids and states stay whole, and long text is wrapped.
        narrow = all(cell_len(row[position]) <= NARROW for row in rows)
        table.add_column(header, no_wrap=narrow, overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))  # as Text, brackets are not markup
    Console(highlight=False).print(table)
