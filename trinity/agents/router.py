"""Choosing an agent for a task. No I/O."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from itertools import takewhile

from trinity.agents.provider import Provider, Source, agent_of
from trinity.agents.routes import OPPOSITE, Routes, Rule
from trinity.agents.stock import TRAITS
from trinity.errors import TrinityError
from trinity.text import duration, one_line

DEFAULT_TYPE = "implementation"
REVIEW_TYPES = ("code_review", "secondary_review")
_USUAL = {capability for traits in TRAITS.values() for capability in traits.capabilities}
_ASKS_FOR_EDIT = r"(?ai)\s*(please )?((fix|implement)\b|请?(修复|实现))"


class ChosenBy(str, Enum):
    EXPLICIT = "explicit_agent"
    CAPABILITY = "capability_match"


@dataclass(frozen=True)
class Route:
    agent: str
    task_type: str
    review_required: bool
    source: str  # of the type: "explicit" or "pattern/default"
    selection: ChosenBy
    reason: str


@dataclass(frozen=True)
class Demands:
    """What a gate asks of a task's work."""

    needs_edit: bool
    reviews_edit: bool
    reviews_answer: bool


@dataclass(frozen=True)
class Router:
    routes: Routes
    pool: Sequence[Provider]
    cooling: Mapping[str, float] = field(default_factory=dict)  # by agent: seconds left after a quota failure
    author_may_review: bool = True  # if there is nobody else

    def route(self, text: str, task_type: str | None = None, previous: str | None = None) -> Route:
        kind, rule, why_type = self.classify(text, task_type)
        agent, selection, why_agent = self._choose(kind, rule, previous)
        source = "explicit" if task_type else "pattern/default"
        return Route(agent, kind, bool(rule.review_required), source, selection, f"{kind} ({why_type}): {why_agent}")

    def classify(self, text: str, task_type: str | None = None) -> tuple[str, Rule, str]:
        """A task's type, the rule for it, and why it has that type."""
        kind, why = (task_type, "as given") if task_type else self._infer(text)
        if kind not in self.routes.rules:
            known = ", ".join(self.routes.rules) or "none"
            raise TrinityError(f"No route for task type {one_line(kind, 60)}. Use --type with one of: {known}.")
        return kind, self.routes.rules[kind], why

    def demands(self, text: str, task_type: str | None = None) -> Demands:
        """Only the caller asks for less than an implementation gets: by naming the type, or in a routes file."""
        routes = self.routes
        kind, rule, _ = self.classify(text, task_type)
        guessed = not task_type and kind not in routes.own_patterns
        needs_edit = rule.edits
        if needs_edit is None:
            # "Fix the audit log" has the type of an audit.
            asks_for_edit = not routes.own_rules or re.match(_ASKS_FOR_EDIT, text)
            needs_edit = kind == DEFAULT_TYPE or bool(guessed and asks_for_edit)
        reviews_edit = rule.review_required if routes.own_rules else True
        if reviews_edit is None and guessed:
            reviews_edit = routes.rules.get(DEFAULT_TYPE, rule).review_required
        return Demands(needs_edit, bool(reviews_edit), bool(rule.review_required))

    def _infer(self, text: str) -> tuple[str, str]:
        lowered = text.lower()
        for kind, pattern in self.routes.patterns:
            if found := re.search(pattern, lowered):
                return kind, f'the task says "{one_line(found[0], 40)}"'
        return DEFAULT_TYPE, "the default"

    def _choose(self, kind: str, rule: Rule, previous: str | None) -> tuple[str, ChosenBy, str]:
        named, binding, why = rule.agent, self.routes.own_rules, f"the route names {rule.agent}"
        if named == OPPOSITE:
            named = self._opposite(kind, previous)
            binding, why = self.routes.own_opposites, f"{named} is the opposite of {previous}"
        if named and binding:
            return named, ChosenBy.EXPLICIT, why + self._cooling_note(named)
        # Other built-in routes than a review may give an agent more of its own work.
        author = previous if rule.agent is None or rule.agent == OPPOSITE or kind in REVIEW_TYPES else None
        ranked = self._ranked(rule, author)
        ranked.sort(key=lambda each: agent_of(each.name) != agent_of(named or ""))
        unusable = [each.name for each in takewhile(lambda each: each.obstacle, ranked)]
        if len(unusable) < len(ranked):  # else a worker elsewhere may still be able to run the best of them
            ranked = [each for each in ranked if not each.obstacle]
        else:
            unusable = []
        if not ranked and author and (own := self._own_review(kind, rule, author)):
            return (
                own,
                ChosenBy.CAPABILITY,
                f"{own} reviews its own work, as no other agent is usable: it is not independent",
            )
        if not ranked:
            raise TrinityError(self._nobody(kind, rule, author))
        chosen = next((each for each in ranked if agent_of(each.name) not in self.cooling), ranked[0])
        passed = "".join(
            f"; passed over {each.name}, which failed on quota ({duration(self.cooling[agent_of(each.name)])} left)"
            for each in ranked[: ranked.index(chosen)]
        )
        passed += "".join(f"; passed over {name}, which is not usable here" for name in unusable)
        if named and agent_of(chosen.name) == agent_of(named):
            return chosen.name, ChosenBy.EXPLICIT, why + self._cooling_note(chosen.name)
        return chosen.name, ChosenBy.CAPABILITY, _why(chosen, rule, author) + passed + self._cooling_note(chosen.name)

    def _own_review(self, kind: str, rule: Rule, author: str) -> str | None:
        """The author's own agent as its reviewer, on the model that is configured for that."""
        own = next((each for each in self._ranked(rule, None) if agent_of(each.name) == agent_of(author)), None)
        if not (own and self.author_may_review and kind in REVIEW_TYPES):
            return None
        return f"{own.name}@{own.review_model}" if own.review_model else own.name

    def _opposite(self, kind: str, previous: str | None) -> str | None:
        if not previous:
            if self.routes.own_rules:
                raise TrinityError(f"{kind} goes to the opposite of its author. Name that with --previous-agent.")
            return None
        table = self.routes.opposites
        by_alias = (table[each] for each in table if agent_of(each) == agent_of(previous))
        found = table.get(previous) or next(by_alias, None)
        if self.routes.own_opposites and (found is None or agent_of(found) == agent_of(previous)):
            raise TrinityError(f"No opposite for {one_line(previous, 60)}. Name another agent for it in opposites.")
        return found

    def _ranked(self, rule: Rule, author: str | None) -> list[Provider]:
        allowed = [
            each
            for each in self.pool
            if agent_of(each.name) != agent_of(author or "") and not _labels(each) & set(rule.avoid)
        ]

        def rank(agent: Provider) -> tuple[int, float]:
            labels = _labels(agent)
            first = next((n for n, label in enumerate(rule.prefer) if label in labels), len(rule.prefer))
            return first, -agent.traits.priority

        able = [each for each in allowed if set(rule.requires) <= set(each.traits.capabilities)]
        # The installed CLIs are generalists: they stand in for any of the usual capabilities.
        others = [each for each in allowed if each not in able and each.source is not Source.AGENTS_FILE]
        return sorted(able, key=rank) + (sorted(others, key=rank) if set(rule.requires) <= _USUAL else [])

    def _cooling_note(self, agent: str) -> str:
        return f"; {agent} recently failed on quota, and is kept" if agent_of(agent) in self.cooling else ""

    def _nobody(self, kind: str, rule: Rule, author: str | None) -> str:
        if not self.pool:
            return "No agent CLI is installed, so there is none to route to. Install one, or pass --agents FILE."
        needs = [f"has {', '.join(rule.requires)}"] if rule.requires else []
        needs += [f"is none of {', '.join(rule.avoid)}"] if rule.avoid else []
        needs += [f"is not the author, {one_line(author, 60)}"] if author else []
        return f"No agent can take {kind}: it needs one that {' and '.join(needs)}. Add one, or change the route."


def _labels(agent: Provider) -> set[str]:
    return {agent.name, agent_of(agent.name), *agent.traits.roles, *agent.traits.capabilities}


def _why(chosen: Provider, rule: Rule, author: str | None) -> str:
    has = "has" if set(rule.requires) <= set(chosen.traits.capabilities) else "stands in for"
    facts = [f"{has} {', '.join(rule.requires)}"] if rule.requires else []
    facts += [f"is preferred as {label}" for label in rule.prefer if label in _labels(chosen)][:1]
    facts += [f"is not the author, {one_line(author, 60)}"] if author else []
    facts.append(f"has priority {chosen.traits.priority:g}")
    return f"{chosen.name} ranks first among the available agents: it {', '.join(facts)}"
