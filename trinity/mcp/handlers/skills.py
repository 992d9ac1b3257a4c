"""The tools that find and load skills: reading those that are installed, and ranking them."""

from __future__ import annotations

import json
import math
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.events import AliasEvent

from trinity.config import jsonfile, paths, project
from trinity.engine.context import Context
from trinity.errors import ConfigError
from trinity.mcp.wire import Code, Json, ToolResult, quoted, refusal
from trinity.text import one_line

MOST_KEYWORDS = 8
_HOSTS = (".claude", ".agents", ".agent", ".codex", ".gemini", ".qwen", ".opencode", ".factory", ".zcode")
_MEMORY_FILES = (".memory.md", "MEMORY.md")
_FRONT_MATTER = r"---[ \t]*\r?\n(.*?)^---[ \t]*\r?$"
_FRONT_MATTER_CHARACTERS = 32 * 1024
_ENTRY = r"(?m)^#{1,6} +\[?(\d{4}-\d\d-\d\d)\]?[ :|-]*(?:\[([^\]\n]*)\])? *(.*)$"
_SCENE_FIELD = r"(?im)^[-* ]*scene\**:\** *(.*)$"
_UNREADABLE = (YAMLError, RecursionError, TypeError, ValueError, AssertionError)
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_FILLER = frozenset(re.findall(r"\w+", "a an and are as at be by for from how i in is it my of on or the this to with"))
_BODY_CHARACTERS = 20_000


@dataclass(frozen=True)
class Skill:
    name: str
    folder: str
    text: str
    front_matter: str
    body: str
    description: str
    version: str | None
    tags: tuple[str, ...]
    keywords: tuple[str, ...]
    warning: str


@dataclass(frozen=True)
class MemoryEntry:
    date: str
    type: str
    title: str
    scene: str
    detail: str


def search(context: Context, query: str, limit: int) -> ToolResult:
    ranked = rank(installed(context.project), query)[:limit]
    # Trinity does not see how a skill fares, and null is unknown.
    unknown = {"success_rate": None, "use_count": None}
    found = [{**_summary(skill), **unknown, "score": round(score, 3), "tags": skill.tags} for score, skill in ranked]
    return ToolResult({"skills": found})


def load(context: Context, skill_name: str) -> ToolResult:
    skills = installed(context.project)
    skill = named(skills, skill_name)
    if skill is None:
        message = f"Skill not found: {quoted(skill_name)}. Give the name of one of available_skills."
        return refusal(Code.NOT_FOUND, message, {"available_skills": sorted(each.name for each in skills)})
    memory = next(filter(None, (_read(skill.folder, name) for name in _MEMORY_FILES)), "")
    return ToolResult(
        {
            **_summary(skill),
            "trigger_keywords": skill.keywords,
            "path": skill.folder,
            "skill_md": skill.text,
            "memory_md": memory,
            "memory_entries": [asdict(entry) for entry in entries(memory)],
            "input_schema": input_schema(skill),
            "system_prompt": f"{skill.body}\n\n{memory}".strip(),
        }
    )


def _summary(skill: Skill) -> Json:
    return {
        "name": skill.name,
        "description": skill.description,
        "version": skill.version,
        "trigger_keywords": skill.keywords[:MOST_KEYWORDS],
        **({"warning": skill.warning} if skill.warning else {}),
    }


def installed(cwd: str) -> list[Skill]:
    """Every skill. Of two with one name, the first is kept: from TRINITY_SKILLS_DIR, then the project, then home."""
    found: dict[str, Skill] = {}
    for folder in _folders(cwd):
        if text := _read(folder, "SKILL.md"):
            skill = _parse(folder, text)
            found.setdefault(skill.name, skill)
    return list(found.values())


def named(skills: Sequence[Skill], name: str) -> Skill | None:
    by_folder = (skill for skill in skills if os.path.basename(skill.folder) == name)
    return next((skill for skill in skills if skill.name == name), next(by_folder, None))


def entries(notes: str) -> Iterator[MemoryEntry]:
    """One for each heading that starts with a date."""
    parts = re.split(_ENTRY, notes)[1:]
    for date, kind, title, text in zip(*(parts[n::4] for n in range(4))):
        scene = re.search(_SCENE_FIELD, text)
        detail = re.sub(_SCENE_FIELD, "", text, count=1).strip()
        yield MemoryEntry(date, kind or "", title.strip(), scene[1].strip() if scene else "", detail)


def input_schema(skill: Skill) -> object:
    with suppress(*_UNREADABLE):
        # A few aliases can stand for gigabytes.
        if not any(isinstance(event, AliasEvent) for event in _yaml("safe").parse(skill.front_matter)):
            fields = _yaml("safe").load(skill.front_matter)
            if isinstance(fields, dict) and isinstance(fields.get("input_schema"), dict):
                return json.loads(json.dumps(fields["input_schema"], default=str, allow_nan=False))
    return {}


def _folders(folder: str) -> Iterator[str]:
    named = [paths.absolute(each) for each in os.environ.get("TRINITY_SKILLS_DIR", "").split(":") if each]
    usual = [
        os.path.join(top, host, "skills")
        for top in (*reversed(project.find(folder).folders), paths.home())
        for host in _HOSTS
    ]
    for root in dict.fromkeys([*named, *usual, os.path.join(paths.home(), ".config", "opencode", "skills")]):
        with suppress(OSError):
            yield from [os.path.join(root, name) for name in sorted(os.listdir(root))]


def _read(folder: str, name: str) -> str | None:
    path = os.path.join(folder, name)
    # A link into the user's dotfiles is followed. One that a cloned repository aims at any other file is not.
    with suppress(ConfigError):
        return jsonfile.read_text(path) if os.path.basename(os.path.realpath(path)) == name else None
    return None


def _yaml(kind: str) -> YAML:
    return YAML(typ=kind, pure=True)


def _parse(folder: str, text: str) -> Skill:
    split = re.match(_FRONT_MATTER, text[:_FRONT_MATTER_CHARACTERS], re.S | re.M)
    front_matter, body = (split[1], text[split.end() :].strip()) if split else ("", text.strip())
    try:
        loaded = _yaml("base").load(front_matter) or {}  # every scalar as it was written, so that 1.10 is not 1.1
    except _UNREADABLE:
        loaded = None
    own = loaded if isinstance(loaded, dict) else {}
    fields = {**(own["metadata"] if isinstance(own.get("metadata"), dict) else {}), **own}
    name = _text(fields.get("name"))
    return Skill(
        name=name if re.fullmatch(r"\w[\w .:-]{0,127}", name) else os.path.basename(folder),
        folder=folder,
        text=text,
        front_matter=front_matter,
        body=body,
        description=one_line(_text(fields.get("description")), 1024) or one_line(body.lstrip("# ")),
        version=_text(fields.get("version")) or None,
        tags=_words(fields.get("tags")),
        keywords=_words(fields.get("trigger_keywords") or fields.get("keywords") or fields.get("triggers")),
        warning="" if isinstance(loaded, dict) else "Its front matter is not a valid YAML mapping, and was ignored.",
    )


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""


def _words(value: object) -> tuple[str, ...]:
    listed = value if isinstance(value, list) else _text(value).split(",")
    return tuple(filter(None, (one_line(_text(each), 100) for each in listed)))


def rank(skills: Sequence[Skill], query: str) -> list[tuple[float, Skill]]:
    """The skills that match at all, best first, with scores up to 1."""
    wanted, weights = sorted(_terms(query)), [_weights(skill) for skill in skills]
    rarity = {term: math.log(1 + len(skills) / max(1, sum(term in each for each in weights))) for term in wanted}
    scored = []
    for skill, weight in zip(skills, weights):
        matched = sum(rarity[term] * weight.get(term, 0) for term in wanted)
        if skill.name.casefold() == query.strip().casefold():
            scored.append((1.0, skill))
        elif matched:
            scored.append((matched / sum(rarity.values()), skill))
    return sorted(scored, key=lambda pair: (-pair[0], pair[1].name))


def _weights(skill: Skill) -> dict[str, float]:
    places = (
        (skill.body[:_BODY_CHARACTERS], 0.1),
        (skill.description, 0.5),
        (" ".join(skill.tags + skill.keywords), 0.7),
        (skill.name, 0.9),
    )
    return {term: weight for text, weight in places for term in _terms(text)}


def _terms(text: str) -> set[str]:
    """Words without their common English endings, and pairs of characters from scripts that have no spaces."""
    words = set(re.findall(rf"[^\W_{_UNSPACED}]+", text.casefold())) - _FILLER
    runs = re.findall(f"[{_UNSPACED}]+", text)
    pairs = {run[n : n + 2] for run in runs for n in range(max(1, len(run) - 1))}
    return {re.sub(r"(?<=...)(ing|ed|es|(?<!s)s|e)$", "", word) for word in words} | pairs
