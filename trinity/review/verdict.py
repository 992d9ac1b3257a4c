"""Reading the block that ends a review. Its layout may vary, but its meaning has to be beyond question."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum

from trinity.limits import PASS_THRESHOLD
from trinity.patterns import lazy
from trinity.review.addendum import ADDENDUM
from trinity.text import printable, storable

__all__ = ["ADDENDUM", "RULINGS_FORMAT", "Decision", "Finding", "ReviewerVerdict", "Ruling", "UnreadableError", "parse"]

_OPENING = lazy(r"^[^\S\n]*(?:`{3,}|~{3,})[ \t]*json\b\s*", re.IGNORECASE | re.MULTILINE)
_CLOSING = lazy(r"\s*(?:```|~~~)")
_BARE_OBJECT = lazy(r"^[^\S\n]*\{", re.MULTILINE)
_MOST_TRIED = 50
# The start of a verdict that has no proper fence.
_UNFENCED_VERDICT = lazy(r"""```[ \t]*json|["']decision["']\s*:""", re.IGNORECASE)
# What indenting, quoting, commenting out, a diff or a string literal puts around the text of a block.
_WRAPPING = str.maketrans("", "", "+->#*/\\")


class Decision(str, Enum):
    PASS = "PASS"
    FIX = "FIX"


_DECISIONS = {"pass": Decision.PASS, "fix": Decision.FIX, "block": Decision.FIX}
_UPHOLDS = {"uphold": True, "upheld": True, "withdraw": False, "withdrawn": False}
RULINGS_FORMAT = (
    'Add a list "rulings" to your json block, with one item for each disputed finding: '
    '{"id": <its id>, "ruling": <"withdraw" or "uphold">, "why": <your reason>}. One without a ruling stands.'
)


@dataclass(frozen=True)
class Finding:
    title: str
    evidence: str = ""
    fix: str = ""


@dataclass(frozen=True)
class Ruling:
    """A reviewer's answer to the author's dispute of the finding `id`."""

    id: str
    upheld: bool
    why: str = ""


@dataclass(frozen=True)
class ReviewerVerdict:
    stated: Decision
    score: float
    blocking: tuple[Finding, ...]
    advisories: tuple[Finding, ...]
    cleared: tuple[str, ...] = ()  # the changed tests that it finds to be asked for
    rulings: tuple[Ruling, ...] = ()

    def decision(self, threshold: float = PASS_THRESHOLD) -> Decision:
        earned = self.stated is Decision.PASS and not self.blocking and self.score >= threshold
        return Decision.PASS if earned else Decision.FIX


class UnreadableError(ValueError):
    """Why an answer holds no verdict."""


def parse(answer: str, prompt: str = "") -> ReviewerVerdict:
    """The verdict in the last json block of `answer`, unless that only repeats a block of `prompt`."""
    text = _plain(answer).lstrip("\ufeff")
    if not text.strip():
        raise UnreadableError("it is empty")
    start = max((opening.end() for opening in _OPENING.finditer(text)), default=None)
    if start is None:
        return _unfenced(text, prompt)
    data, end = _object_at(text, start)
    if _is_echo(text[start:end], _plain(prompt)):
        raise UnreadableError("its json block only repeats the prompt")
    verdict = _verdict(data)
    if verdict.stated is Decision.PASS and not verdict.blocking and _UNFENCED_VERDICT.search(text, end):
        raise UnreadableError("its json block is followed by another verdict, which has no proper fence")
    return verdict


def _unfenced(text: str, prompt: str) -> ReviewerVerdict:
    """An answer that ends in a bare object can ask for fixes. Only a proper block can pass."""
    starts = [found.end() - 1 for found in _BARE_OBJECT.finditer(text)]
    for start in dict.fromkeys((*starts[:1], *starts[-_MOST_TRIED:])):
        with suppress(ValueError, RecursionError):
            data, end = _DECODER.raw_decode(text, start)
            verdict = _verdict(data)
            objects = verdict.stated is Decision.FIX or verdict.blocking
            if objects and not text[end:].strip("`~ \t\n") and not _is_echo(text[start:end], _plain(prompt)):
                return verdict
    raise UnreadableError("it has no json block")


def _plain(text: str) -> str:
    return printable(text.replace("\r\n", "\n").replace("\r", "\n"))


def _object_at(text: str, start: int) -> tuple[dict[str, object], int]:
    """The object of the block that opens at `start`, and where it ends."""
    try:
        data, end = _DECODER.raw_decode(text, start)
    except UnreadableError:
        raise
    except (ValueError, RecursionError):
        closed = "```" in text[start:] or "~~~" in text[start:]
        raise UnreadableError(f"its json block is {'not valid JSON' if closed else 'cut off'}") from None
    if not _CLOSING.match(text, end):
        raise UnreadableError(f"its json block {'holds more than one value' if text[end:].strip() else 'is cut off'}")
    if not isinstance(data, dict):
        raise UnreadableError("its json block is not an object")
    return data, end


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    data = dict(pairs)
    if any(data[key] is not value and data[key] != value for key, value in pairs):
        raise UnreadableError("its json block gives one key two values")
    return data


# Not strict: a line break inside a string is a matter of form.
_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_without_repeats)


def _is_echo(block: str, prompt: str) -> bool:
    wanted = _bare(block)
    # A diff interleaves two texts, and the block may be whole in either.
    sides = (prompt, re.sub(r"(?m)^-.*", "", prompt), re.sub(r"(?m)^\+.*", "", prompt))
    return any(wanted in _bare(side) for side in sides)


def _bare(text: str) -> str:
    return "".join(text.replace("\\n", "").translate(_WRAPPING).split())


def _verdict(data: dict[str, object]) -> ReviewerVerdict:
    word = data.get("decision")
    stated = _DECISIONS.get(word.strip().lower()) if isinstance(word, str) else None
    if stated is None:
        raise UnreadableError("its decision is neither PASS nor FIX")
    if data.get("confidence") is not None:
        _number(data, "confidence", 1)
    score = _number(data, "weighted_score", 10)
    listed = data.get("cleared")
    cleared = tuple(each for each in listed if isinstance(each, str)) if isinstance(listed, list) else ()
    blocking, advisories = _findings(data, "blocking"), _findings(data, "advisories")
    return ReviewerVerdict(stated, score, blocking, advisories, cleared, _rulings(data.get("rulings")))


def _rulings(items: object) -> tuple[Ruling, ...]:
    """One that cannot be read is left out, so that its finding stands."""
    found = []
    for item in items if isinstance(items, list) else ():
        if isinstance(item, dict) and (word := _words(item.get("ruling")).strip().lower()) in _UPHOLDS:
            found.append(Ruling(_words(item.get("id")).strip("` ").lower(), _UPHOLDS[word], _words(item.get("why"))))
    return tuple(found)


def _number(data: dict[str, object], key: str, most: int) -> float:
    value = data.get(key)
    if isinstance(value, bool) or not isinstance(value, (int, float)) or not 0 <= value <= most:
        raise UnreadableError(f"its {key} is not a number from 0 to {most}")
    return value


def _findings(data: dict[str, object], key: str) -> tuple[Finding, ...]:
    items = data.get(key)
    if not isinstance(items, list):
        raise UnreadableError(f"its {key} is not a list")
    if not all(isinstance(item, dict) and isinstance(item.get("title"), str) for item in items):
        raise UnreadableError(f"an item of its {key} has no title")
    return tuple(Finding(*(_words(item.get(name)) for name in ("title", "evidence", "fix"))) for item in items)


def _words(value: object) -> str:
    """A finding's field as text. Reviewers also give a list of places, or an object."""
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        value = "\n".join(value)
    if value is None:
        return ""
    return storable(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
