"""What a review directory's metadata.json says about its panel."""

from __future__ import annotations

import sys
from dataclasses import dataclass, field
from datetime import datetime

from trinity.config.settings import Setting
from trinity.limits import PASS_THRESHOLD
from trinity.model import Usage
from trinity.text import one_line, storable

PROMPT = "prompt.md"


@dataclass(frozen=True)
class ReviewerRun:
    """How one reviewer's run on one part ended. `raw` and `prompt` are paths within the directory."""

    provider: str
    required: bool = True
    returncode: int | None = None
    raw: str | None = None
    cause: str | None = None
    seconds: float | None = None
    usage: Usage = field(default_factory=Usage)
    task_id: str | None = None
    warnings: tuple[str, ...] = ()
    began: bool = False  # False if a missing program, login or quota stopped it before it said or did anything
    prompt_unread: bool = False
    part: int = 0  # from 1, or 0 if the change was not split
    prompt: str = PROMPT
    model: str | None = None


@dataclass(frozen=True)
class Opinion:
    """What a second reviewer says of a blocking finding that one raised alone."""

    finding: str  # its id
    provider: str
    refuted: bool
    why: str


@dataclass(frozen=True)
class Omission:
    """A file that reviewers were not shown, or a provider that was not asked."""

    name: str
    reason: str


@dataclass(frozen=True)
class Metadata:
    runs: tuple[ReviewerRun, ...]
    scope: str = "."
    threshold: float = PASS_THRESHOLD
    skipped: tuple[Omission, ...] = ()
    left_out: tuple[Omission, ...] = ()
    absent: frozenset[str] = frozenset()
    incomplete: str | None = None
    running: bool = False
    changed: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    parts: int = 1
    independent: bool = True  # False if the reviewer is the author's own agent
    opinions: tuple[Opinion, ...] = ()


def read(root: Setting) -> Metadata:
    runs: dict[tuple[str, int], ReviewerRun] = {}
    for entry in _entries(root.get("results")):
        run = _run(entry)
        if runs.setdefault((run.provider, run.part), run) is not run:
            raise entry.wrong(f"repeats the provider {one_line(run.provider, 40)}")
    threshold, change, absent = root.get("pass_threshold"), root.get("input"), root.get("absent")
    parts = _part(change.get("parts")) or 1
    handed_over = {
        (_text(entry.get("in_place_of")), _part(entry.get("part"))) for entry in _entries(root.get("results"))
    }
    for name in map(storable, root.get("providers").texts()):
        for part in range(1, parts + 1) if parts > 1 else [0]:
            if (name, part) not in handed_over:
                runs.setdefault((name, part), ReviewerRun(name, cause="it has no result", part=part))
    left_out = _omissions(change.get("left_out"), "path")
    return Metadata(
        runs=tuple(runs.values()),
        scope=_text(root.get("scope")) or ".",
        threshold=threshold.number("a number from 0 to 10", 0, 10) if threshold.given else PASS_THRESHOLD,
        skipped=_omissions(root.get("preset").get("skipped_optional_providers"), "provider"),
        left_out=left_out,
        absent=frozenset(absent.texts() if absent.given else (each.name for each in left_out)),
        incomplete=_text(change.get("incomplete")),
        running=root.get("status").value == "running",
        changed=tuple(map(storable, change.get("changed_paths").texts())),
        notes=tuple(map(storable, (*change.get("notes").texts(), *root.get("notes").texts()))),
        parts=parts,
        independent=root.get("independent").flag() or not root.get("independent").given,
        opinions=tuple(map(_opinion, _entries(root.get("opinions")))),
    )


def _part(setting: Setting) -> int:
    return int(setting.number("a number from 0 to 1000", 0, 1000)) if setting.given else 0


def _opinion(entry: Setting) -> Opinion:
    finding, provider, why = (storable(entry.get(key).text()) for key in ("finding", "provider", "why"))
    return Opinion(finding, provider, entry.get("refuted").flag(), why)


def _run(entry: Setting) -> ReviewerRun:
    required, code, usage = entry.get("required"), entry.get("returncode"), entry.get("usage")
    if code.given and type(code.value) is not int:
        raise code.expected("a whole number")
    tokens = (_amount(usage.get(f"{kind}_tokens")) for kind in ("input", "output", "cached"))
    sent, received, cached = (None if count is None else int(count) for count in tokens)
    return ReviewerRun(
        provider=storable(entry.get("provider").text()),
        required=required.flag() or not required.given,
        returncode=code.value if isinstance(code.value, int) else None,
        raw=_text(entry.get("raw")),
        cause=_text(entry.get("cause")),
        seconds=_seconds(entry),
        usage=Usage(sent, received, cached, _amount(usage.get("cost_usd"))),
        task_id=_text(entry.get("task_id")),
        warnings=tuple(map(storable, entry.get("warnings").texts())),
        began=entry.get("began").flag(),
        prompt_unread=entry.get("prompt_unread").flag(),
        part=_part(entry.get("part")),
        prompt=_text(entry.get("prompt")) or PROMPT,
        model=_text(entry.get("model")),
    )


def _seconds(entry: Setting) -> float | None:
    if "seconds" in dict(entry.items()):
        return _amount(entry.get("seconds"))
    try:
        began, ended = (datetime.fromisoformat(str(entry.get(key).value)) for key in ("started_at", "finished_at"))
        return max(0.0, (ended - began).total_seconds())
    except (ValueError, TypeError):
        return None


def _entries(setting: Setting) -> list[Setting]:
    values = setting.value if setting.given else []
    if not isinstance(values, list):
        raise setting.expected("a list")
    return [Setting(setting.file, f"{setting.key}[{n}]", value) for n, value in enumerate(values)]


def _omissions(setting: Setting, key: str) -> tuple[Omission, ...]:
    return tuple(
        Omission(storable(entry.get(key).text()), _text(entry.get("reason")) or "no reason given")
        for entry in _entries(setting)
    )


def _text(setting: Setting) -> str | None:
    return storable(setting.text()) if setting.given else None


def _amount(setting: Setting) -> float | None:
    return setting.number("a number, 0 or more", 0, sys.maxsize) if setting.given else None
