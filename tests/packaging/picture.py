"""The README's picture: what `trinity demo` prints of its plan. Run as a script, this file draws it from a new run."""

import sys
import tempfile
import textwrap
from html import escape
from pathlib import Path

PICTURE = Path(__file__).resolve().parents[2] / "docs" / "demo.svg"
COLUMNS = 122
CELL, LINE, MARGIN = 7.85, 17, 16  # in pixels
FONTS = "Menlo, 'DejaVu Sans Mono', Consolas, monospace"


def plan_of(shown):
    return shown[shown.index("A plan of") : shown.index("The proof page")].strip()


def svg(text):
    """The text as a terminal would show it, with its commands in colour."""
    lines = [row for line in text.splitlines() for row in textwrap.wrap(line, COLUMNS, break_on_hyphens=False) or [""]]
    width, height = round(COLUMNS * CELL) + 2 * MARGIN, len(lines) * LINE + 2 * MARGIN
    rows = "".join(
        f'<text x="{MARGIN}" y="{MARGIN + (number + 0.8) * LINE:.0f}" xml:space="preserve"'
        f' fill="{"#79c0ff" if line.startswith("$ ") else "#d5dae1"}">{escape(line, quote=False)}</text>\n'
        for number, line in enumerate(lines)
        if line
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}"'
        f' font-family="{FONTS}" font-size="13">\n<rect width="100%" height="100%" rx="8" fill="#161b22"/>\n{rows}</svg>\n'
    )


if __name__ == "__main__":
    sys.path[:0] = [str(PICTURE.parents[1]), str(PICTURE.parents[1] / "tests")]
    from support import User

    with tempfile.TemporaryDirectory() as scratch:
        shown = User(Path(scratch), Path(scratch, "app")).run("demo", env={"TMPDIR": scratch}).stdout
    PICTURE.write_text(svg(plan_of(shown)), encoding="utf-8")
