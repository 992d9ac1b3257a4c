"""The tool reference in docs/mcp-tools.md comes from the declarations. Run as a script, this file writes it."""

import json
import re
from pathlib import Path

from trinity.mcp.catalog import TOOLS

PAGE = Path(__file__).resolve().parents[2] / "docs" / "mcp-tools.md"
EFFECTS = {
    "READS": "reads",
    "ADDS": "writes to the bus",
    "ENDS": "ends tasks",
    "RUNS_AGENTS": "runs agents or changes files",
}


def row(parameter):
    default = "" if parameter.default is None else f"`{json.dumps(parameter.default)}`"
    cells = (parameter.kind.wanted(), "required" if parameter.required else default, parameter.about)
    return f"| `{parameter.name}` | {' | '.join(cells)} |\n"


def section(tool):
    head = f"\n## `{tool.name}` ({EFFECTS[tool.effect.name]})\n\n{tool.about}\n\n"
    rows = "".join(map(row, tool.every_parameter()))
    actions = "\n| Action | Also takes (**required**) |\n|---|---|\n" + "".join(map(action_row, tool.actions))
    return f"{head}| Parameter | Takes | Default | |\n|---|---|---|---|\n{rows}{actions if tool.actions else ''}"


def action_row(action):
    names = (f"**`{each.name}`**" if each.required else f"`{each.name}`" for each in action.parameters)
    return f"| `{action.name}` | {', '.join(names)} |\n"


def current():
    page, marker, _ = re.split(r"(<!-- Generated.*-->\n)", PAGE.read_text())
    return page + marker + "".join(map(section, TOOLS.values()))


def test_the_tool_reference_is_current():
    assert PAGE.read_text() == current(), "stale: run `PYTHONPATH=. .venv/bin/python tests/mcp/test_mcp_docs.py`"


if __name__ == "__main__":
    PAGE.write_text(current())
