"""How well a dismissal holds in other words: rewordings.py FINDINGS.json. Prints a Markdown table.

The file maps each pull request's address to its tools, and each tool to a list of {"text", "issues"}, where `issues`
numbers the known issues that the finding matches. Each finding that matches one is dismissed in turn, and the other
tools' findings are then offered as one review.
"""

import json
import sys
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2]))

from trinity.review import wording
from trinity.review.findings import ReportedFinding, cited_places
from trinity.review.recognition import recognise

KINDS = ("rewording", "different", "unmatched")


def count(tools, counts, others_open):
    issues = {
        ReportedFinding(each["text"], "", "", True, tool, cited_places(each["text"], "")): set(each["issues"])
        for tool, findings in tools.items()
        for each in findings
    }
    for dismissed in filter(issues.get, issues):
        still_open = [each for each in issues if each.provider == dismissed.provider and each != dismissed]
        offered = [each for each in issues if each.provider != dismissed.provider]
        found = recognise([[each] for each in (dismissed, *still_open * others_open)], offered)
        for each in offered:
            kind = "rewording" if issues[each] & issues[dismissed] else "different" if issues[each] else "unmatched"
            counts[kind, found.get(each) == 0] += 1


def main():
    wording.of = cache(wording.of)
    print(
        "| Project | Its tool's other findings | Rewordings recognised | Different issues hidden | Unmatched hidden |"
    )
    print("|---|---|---|---|---|")
    for others_open in (False, True):
        projects = defaultdict(Counter)
        for address, tools in json.loads(Path(sys.argv[1]).read_text()).items():
            count(tools, projects[address.split("/")[4].partition("-")[0]], others_open)
        for project, counts in projects.items():
            totals = {kind: counts[kind, True] + counts[kind, False] for kind in KINDS}
            shares = (f"{counts[kind, True] / max(1, total):.1%} of {total:,}" for kind, total in totals.items())
            print(f"| {project} | {'open' if others_open else 'absent'} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()
