"""The block that ends a review: asking for it, and reading it. Generous about form, never about meaning."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from enum import Enum

from trinity.text import printable

PASS_THRESHOLD = 7.0

# The example is not valid JSON on purpose: a reviewer that echoes it has given no verdict.
ADDENDUM = """

## How to answer

End your answer with one fenced json block of this shape, and write nothing after it:

```json
{
  "decision": <"PASS" or "FIX">,
  "weighted_score": <0 to 10>,
  "blocking": [{"title": <the fault, in a line>, "evidence": <path:line, and what is there>, "fix": <how>}],
  "advisories": [<as above, for what need not block>],
  "confidence": <0 to 1>
}
```

Both lists are required and may be empty. Any blocking finding means FIX. An answer without this block is not
a pass.
"""


class Decision(str, Enum):
    PASS = "PASS"
    FIX = "FIX"


@dataclass(frozen=True)
class Finding:
    title: str
    evidence: str = ""
    fix: str = ""


@dataclass(frozen=True)
class Verdict:
    stated: Decision
    score: float
    blocking: tuple[Finding, ...]
    advisories: tuple[Finding, ...]

    def decision(self, threshold: float = PASS_THRESHOLD) -> Decision:
        earned = self.stated is Decision.PASS and not self.blocking and self.score >= threshold
        return Decision.PASS if earned else Decision.FIX


class UnreadableError(ValueError):
    """Why an answer holds no verdict."""


def parse(answer: str, prompt: str = "") -> Verdict:
    """The verdict in the last json block of `answer`, unless that only repeats a block of `prompt`."""
    block = _last_block(printable(answer))
    if "".join(block.split()) in "".join(prompt.split()):
        raise UnreadableError("its json block is empty, or only repeats the prompt")
    try:
        data = json.loads(block)
    except (ValueError, RecursionError):
        raise UnreadableError("its json block is not valid JSON") from None
    if not isinstance(data, dict):
        raise UnreadableError("its json block is not an object")
    stated = {"PASS": Decision.PASS, "FIX": Decision.FIX, "BLOCK": Decision.FIX}.get(
        str(data.get("decision")).strip().upper()
    )
    if stated is None:
        raise UnreadableError("its decision is neither PASS nor FIX")
    score = data.get("weighted_score")
    if isinstance(score, bool) or not isinstance(score, (int, float)) or not 0 <= score <= 10:
        raise UnreadableError("its weighted_score is not a number from 0 to 10")
    return Verdict(stated, score, _findings(data, "blocking"), _findings(data, "advisories"))


def _last_block(text: str) -> str:
    openings = list(re.finditer(r"^[ \t]*`{3,}[ \t]*json[ \t]*$", text, re.IGNORECASE | re.MULTILINE))
    if not openings:
        raise UnreadableError("it has no json block")
    rest = text[openings[-1].end() :]
    closing = re.search(r"^[ \t]*`{3,}[ \t]*$", rest, re.MULTILINE)
    if not closing:
        raise UnreadableError("its json block is cut off")
    return rest[: closing.start()]


def _findings(data: dict[str, object], key: str) -> tuple[Finding, ...]:
    items = data.get(key)
    if not isinstance(items, list):
        raise UnreadableError(f"its {key} is not a list")
    if not all(isinstance(item, dict) and isinstance(item.get("title"), str) for item in items):
        raise UnreadableError(f"an item of its {key} has no title")
    return tuple(Finding(item["title"], str(item.get("evidence") or ""), str(item.get("fix") or "")) for item in items)
