"""Choosing a panel's reviewers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from trinity import limits
from trinity.agents import targets
from trinity.agents.provider import ObstacleKind, Style
from trinity.config.trinity_json import Preset
from trinity.engine.context import Context
from trinity.errors import TrinityError
from trinity.flows.context import Member
from trinity.model import Access, identity
from trinity.text import one_line


@dataclass(frozen=True)
class Skipped:
    provider: str
    reason: str


@dataclass(frozen=True)
class Reviewers:
    members: tuple[Member, ...]
    skipped: tuple[Skipped, ...] = ()  # optional reviewers that are not usable
    source: str = "providers"  # the option or setting that chose them
    preset: str | None = None
    notes: tuple[str, ...] = ()  # who stands in for whom, and why a review is not independent
    independent: bool = True  # False if the reviewer is the author's own agent
    confirmers: tuple[Member, ...] = ()  # who may be asked about a finding that another raised alone


def choose(context: Context, providers: Sequence[str], preset: str | None, author: str | None = None) -> Reviewers:
    """The named providers, else the named preset, else the config's, else every distinct real agent."""
    config = context.registry.config
    default_preset, default_providers = (
        config.setting("review", key)[0] for key in ("default_preset", "default_providers")
    )
    if providers and preset:
        raise TrinityError("Name the reviewers or a preset, not both.")
    if providers:
        return named(context, providers, "providers", author)
    if preset or default_preset.given:
        word = preset or default_preset.text()
        found = targets.parse(word, context.registry) if word in targets.preset_names(config) else None
        if not isinstance(found, Preset):
            known = ", ".join(sorted(targets.preset_names(config)))
            raise TrinityError(f"Unknown preset: {one_line(word, 60)}. Use one of: {known}.")
        return of_preset(context, word, found, "explicit" if preset else "default", author)
    if default_providers.texts():
        return named(context, default_providers.texts(), "default_providers", author)
    return _everyone(context, author)


def named(context: Context, names: Sequence[str], source: str, author: str | None = None) -> Reviewers:
    if len({identity(name) for name in names}) < len(names):
        raise TrinityError(f"A reviewer is named twice in {one_line(','.join(names))}. Name each once.")
    for name in names:
        if not context.registry.find(name):
            raise context.registry.unknown(name)
    return of_preset(context, None, Preset(tuple(names)), source, author)


def of_preset(context: Context, word: str | None, preset: Preset, source: str, author: str | None = None) -> Reviewers:
    members, skipped, seen = [], [], {identity(author or "")}
    for name in (*preset.required, *preset.optional):
        if identity(name) in seen:  # the author, or another name for a member
            continue
        seen.add(identity(name))
        provider = context.registry.elsewhere().find(name)
        obstacle = provider.obstacle if provider else None
        if name in preset.optional and (obstacle or not provider):
            skipped.append(Skipped(name, obstacle.message if obstacle else "no provider has that name."))
            continue
        if obstacle and obstacle.kind is ObstacleKind.TRUST:
            context.registry.require(name)
        # A required member that cannot run stays in as a failure, so that nobody overlooks it.
        members.append(Member.of(context, name, name in preset.required))
    if not members:
        raise TrinityError(f"Nobody is left to review: {author} does not review its own work. Name another agent.")
    if len(members) > limits.TASKS_PER_CALL:
        raise TrinityError(f"{len(members)} reviewers are over the limit of {limits.TASKS_PER_CALL}. Name fewer.")
    return Reviewers(tuple(members), tuple(skipped), source, word)


def _everyone(context: Context, author: str | None) -> Reviewers:
    distinct: dict[object, str] = {}
    for each in context.registry.elsewhere().routable():
        can_read = not (each.obstacle or each.refusal(Access.READ))
        if can_read and each.style is not Style.MOCK and identity(each.name) != identity(author or ""):
            distinct.setdefault((each.argv, tuple(each.env.items())), each.name)
    if not distinct:
        raise TrinityError(
            "No real agent is usable as a reviewer. Install an agent CLI; `trinity providers` lists them."
        )
    return Reviewers(tuple(Member.of(context, name, required=False) for name in distinct.values()), source="usable")
