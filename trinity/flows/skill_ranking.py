"""Ranking skills for a query: a word counts for more the rarer it is, and the nearer it stands to the name."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from trinity.flows.skills import Skill

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_FILLER = frozenset(re.findall(r"\w+", "a an and are as at be by for from how i in is it my of on or the this to with"))
_BODY_CHARACTERS = 20_000


def rank(skills: Sequence[Skill], query: str) -> list[tuple[float, Skill]]:
    """Those that match at all, best first, with scores up to 1."""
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
