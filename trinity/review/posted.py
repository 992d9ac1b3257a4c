"""What earlier posts have said on a pull request. Each leaves marks, in comments that GitHub does not show.

The pull request is the only record, so a post from another machine, or from CI, repeats nothing either.
"""

from __future__ import annotations

import base64
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from trinity.patterns import lazy
from trinity.review import public
from trinity.review.findings import MergedFinding, ReportedFinding, cited_places
from trinity.review.recognition import recognise

SUMMARY, FIXED, WITHDRAWN = "summary", "fixed", "withdrawn"
_RAISED = ("blocking", "advisory")
_MARK = lazy(r"(?m)^<!-- trinity (?P<kind>[a-z]+) (?P<id>[\w-]+)(?: (?P<words>[\w+/=]+))? -->\r?$")


def mark(kind: str, name: str) -> str:
    return f"<!-- trinity {kind} {name} -->"


def finding_mark(kind: str, finding: MergedFinding) -> str:
    """It holds the finding's words, by which a later post knows it in other words."""
    lead = finding.reports[0]
    words = [public.masked(text, 400) for text in (lead.title, lead.evidence, lead.fix)]
    return mark(kind, f"{finding.id} {base64.b64encode(json.dumps(words, ensure_ascii=False).encode()).decode()}")


@dataclass
class PostedFinding:
    url: str
    kinds: Counter[str] = field(default_factory=Counter)  # how often it was posted as each
    reports: list[ReportedFinding] = field(default_factory=list)

    @property
    def stands(self) -> bool:
        """Whether it was raised since it was last said to be gone."""
        return not self._gone or self.kinds["again"] >= self._gone

    @property
    def _gone(self) -> int:
        return self.kinds[FIXED] + self.kinds[WITHDRAWN]

    def covers(self, kind: str) -> bool:
        """Whether posting it as `kind` would say nothing new."""
        return self.stands and any(self.kinds[each] for each in (_RAISED if kind == "advisory" else (kind,)))


@dataclass
class Posted:
    summary: str | None = None  # that of the last post
    findings: dict[str, PostedFinding] = field(default_factory=dict)

    @classmethod
    def read(cls, remarks: Iterable[tuple[str, str]]) -> Posted:
        """From the text and the address of each review and comment, the oldest first."""
        posted = cls()
        for body, url in remarks:
            for found in _MARK.finditer(body):
                if found["kind"] == SUMMARY:
                    posted.summary = found["id"]
                    continue
                finding = posted.findings.setdefault(found["id"], PostedFinding(url))
                finding.kinds[found["kind"]] += 1
                with suppress(ValueError, TypeError):  # a mark may have no words, or have been edited
                    title, evidence, fix = map(str, json.loads(base64.b64decode(found["words"])))
                    places = cited_places(title, evidence)
                    finding.reports.append(ReportedFinding(title, evidence, fix, False, "posted", places))
        return posted

    def ids_of(self, findings: Sequence[MergedFinding]) -> dict[str, str]:
        """For each finding that was posted, in these words or others, the id that it had then."""
        ids = {each.id: each.id for each in findings if each.id in self.findings}
        earlier = [name for name, each in self.findings.items() if each.reports and name not in ids]
        others = [each for each in findings if each.id not in ids]
        reports = [report for each in others for report in each.reports]
        known = recognise([self.findings[name].reports for name in earlier], reports)
        for each in others:
            # When in doubt it is new: every reviewer's words have to be known.
            if all(report in known for report in each.reports):
                ids[each.id] = earlier[known[each.reports[0]]]
        return ids
