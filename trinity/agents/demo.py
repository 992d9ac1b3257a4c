"""The two mock agents of `demo`. They call no model, and know only the demo's repository."""

import json
import os
import re
import sys
from pathlib import Path

_MEAN = "\n\ndef mean(values):\n    return sum(values) / len(values)\n"
_MEDIAN = "\n\ndef median(values):\n    return sorted(values)[len(values) // 2]\n"
_TOTAL = "import reading\n\n\ndef total(text):\n    return sum(reading.load(text))\n"
_CLI = "import sys\n\nimport reading\nimport stats\n\nprint(stats.mean(reading.parse(sys.argv[1])))\n"
_RENAMED = "test_reading.py::ReadingTest::test_numbers"  # the rename is asked for, and changes this test
_TOTAL_TEST = """\
import unittest

from totals import total


class TotalTest(unittest.TestCase):
    def test_total(self):
        self.assertEqual(total("1 2 3"), 6)
"""


def main() -> None:
    role, prompt = sys.argv[1], sys.stdin.read()
    print(f"[mock:{role}] {_work(prompt) if role == 'author' else _review()}")


def _work(prompt: str) -> str:
    stats = Path("stats.py").read_text()
    if "<<<<<<<" in stats:
        _edit("stats.py", r"(?m)^(?:<<<<<<<|>>>>>>>) .*\n", "")
        _edit("stats.py", r"(?m)^=======\n", "\n\n")
        return "Kept both functions."
    if "has no attribute 'load'" in prompt:
        _edit("totals.py", "load", "parse")
        return "total() now uses the new name."
    if "divides by zero" in prompt:
        _edit("stats.py", r"/ len\(values\)", "/ len(values) if values else 0.0")
        return "mean([]) is now 0.0."
    if "Rename load()" in prompt:
        for name in ("reading.py", "test_reading.py"):
            _edit(name, r"\bload\b", "parse")
        return "Renamed it."
    if "command line" in prompt and not (spent := Path(os.environ["HOME"], "spent")).exists():
        spent.touch()
        sys.exit("Error: usage limit reached")
    written = {
        "mean()": {"stats.py": stats + _MEAN},
        "median()": {"stats.py": stats + _MEDIAN},
        "total()": {"totals.py": _TOTAL, "test_totals.py": _TOTAL_TEST},
        "a command line": {"cli.py": _CLI},
    }
    name = next(each for each in written if f"Add {each}" in prompt)
    for path, text in written[name].items():
        Path(path).write_text(text)
    return f"Added {name}."


def _edit(path: str, pattern: str, replacement: str) -> None:
    Path(path).write_text(re.sub(pattern, replacement, Path(path).read_text()))


def _review() -> str:
    sound = "/ len(values)\n" not in Path("stats.py").read_text()
    finding = {"title": "mean([]) divides by zero", "evidence": "stats.py:5", "fix": "return 0.0 for no values"}
    block = {"decision": "PASS" if sound else "FIX", "weighted_score": 9 if sound else 4, "cleared": [_RENAMED]}
    verdict = json.dumps({**block, "blocking": [] if sound else [finding], "advisories": []})
    return f"I read the change.\n```json\n{verdict}\n```"
