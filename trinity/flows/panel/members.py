"""Choosing a panel's reviewers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from trinity import limits
from trinity.agents import stock, targets
from trinity.agents.provider import Obstacle, ObstacleKind, Provider, Source, Style, agent_of, same_agent
from trinity.config.trinity_json import Preset
from trinity.engine import defaults
from trinity.engine.context import Context
from trinity.errors import TrinityError
from trinity.flows.context import Member, provider_of
from trinity.model import Access, Terms, identity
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
    names, notes = _others((*preset.required, *preset.optional), author), list[str]()
    if not names and author and (source == "route" or not _usable(context, author)):
        names = list(preset.required[:1])
    required = set(preset.required)
    if word and not any(preset[:2] == each[:2] for each in context.registry.config.presets.values()):
        stand_ins = _stand_ins(context, names, required, author)
        names = list(dict.fromkeys(filter(None, (stand_ins.get(name, name) for name in names))))
        required.update(filter(None, stand_ins.values()))
        notes = [
            f"{other} stands in for {name}, which is not set up" if other else f"{name} is not set up, and is left out"
            for name, other in stand_ins.items()
        ]
    members, skipped = [], []
    for name in names:
        provider = context.registry.elsewhere().find(name)
        obstacle = provider.obstacle if provider else None
        if name not in required and (obstacle or not provider):
            skipped.append(Skipped(name, obstacle.message if obstacle else "no provider has that name."))
            continue
        if obstacle and obstacle.kind is ObstacleKind.TRUST:
            context.registry.require(name)
        # A required member that cannot run stays in as a failure, so that nobody overlooks it.
        members.append(Member.of(context, name, name in required))
    if not members:
        raise TrinityError(f"Nobody is left to review: {author} does not review its own work. Name another agent.")
    if len(members) > limits.TASKS_PER_CALL:
        raise TrinityError(f"{len(members)} reviewers are over the limit of {limits.TASKS_PER_CALL}. Name fewer.")
    return _for_author(Reviewers(tuple(members), tuple(skipped), source, word, tuple(notes)), author)


def _others(names: Sequence[str], author: str | None) -> list[str]:
    """Each agent once, and not the author. Its own agent stays where it is named with another model."""
    by_identity: dict[str, str] = {}
    for name in names:
        if identity(name) not in (identity(author or ""), agent_of(author or "")):
            by_identity.setdefault(identity(name), name)
    return list(by_identity.values())


def _for_author(reviewers: Reviewers, author: str | None) -> Reviewers:
    """A panel is independent unless it can pass on the word of the author's own agent alone."""
    own = [each.name for each in reviewers.members if author and same_agent(each.name, author)]
    if not own or any(each.required and each.name not in own for each in reviewers.members):
        return reviewers
    note = f"The review is not independent: {own[0]} is the author's own agent, in a new conversation"
    return replace(reviewers, independent=False, notes=(*reviewers.notes, note))


def _stand_ins(context: Context, names: Sequence[str], required: set[str], author: str | None) -> dict[str, str | None]:
    """Who takes the place of each member of a built-in preset that was never set up, if two reviewers result."""
    registry = context.registry.elsewhere()
    absent = [name for name in names if name in required and _never_set_up(registry.find(name))]
    if not absent:
        return {}
    staying = [name for name in names if name in required and name not in absent]
    listed = (name for name in names if name not in required and _can_review(registry.find(name)))
    # The preset's optional members come first. Two names for one command are one reviewer.
    commands: dict[object, str] = {}
    for provider in filter(None, map(registry.find, (*staying, *listed, *_usable(context, author)))):
        commands.setdefault(_command(provider), provider.name)
    # A stock agent that works only once its CLI has been given a model is not known to be set up.
    spare = [name for name in commands.values() if name not in staying and not _may_lack_model(registry.find(name))]
    if len(staying) + len(spare) < 2:
        return {}
    return dict(zip_longest(absent, spare[: len(absent)]))


def _never_set_up(provider: Provider | None) -> bool:
    """Whether the user has no entry for it, and lacks its program or, for another vendor's model, its key."""
    if not provider or provider.source is not Source.STOCK or not provider.obstacle:
        return False
    if provider.name in stock.GATEWAYS:
        key = stock.gateway_key(provider.name)
        return isinstance(key, Obstacle) and key.message.startswith("missing key")
    return provider.obstacle.kind is ObstacleKind.EXECUTABLE


def _may_lack_model(provider: Provider | None) -> bool:
    return bool(provider and provider.source is Source.STOCK and provider.traits.priority < 0)


def _can_review(provider: Provider | None) -> bool:
    return bool(provider and not (provider.obstacle or provider.refusal(Access.READ) or provider.style is Style.MOCK))


def _command(provider: Provider) -> object:
    return provider.argv, tuple(provider.env.items()), provider.model


def _usable(context: Context, *authors: str | None) -> list[str]:
    """Every distinct real agent that can review, other than these."""
    distinct: dict[object, str] = {}
    for each in context.registry.elsewhere().routable():
        if _can_review(each) and not any(author and same_agent(each.name, author) for author in authors):
            distinct.setdefault(_command(each), each.name)
    return list(distinct.values())


def _everyone(context: Context, author: str | None) -> Reviewers:
    names = _usable(context, author)
    own = context.registry.elsewhere().find(author) if author and not names else None
    if own and _can_review(own):
        names = [f"{own.agent}@{own.review_model}" if own.review_model else own.name]
    if not names:
        raise TrinityError(
            "No real agent is usable as a reviewer. Install an agent CLI; `trinity providers` lists them."
        )
    members = tuple(Member.of(context, name, required=False) for name in names)
    return _for_author(Reviewers(members, source="usable"), author)


def with_confirmers(context: Context, reviewers: Reviewers, *authors: str | None) -> Reviewers:
    """For `--confirm`. The members check each other, and a reviewer that routing chose gets a second chosen for it."""
    found = [
        each for each in reviewers.members if not any(author and same_agent(each.name, author) for author in authors)
    ]
    if reviewers.source == "route":
        others = _usable(context, *authors, *(each.name for each in reviewers.members))
        others.sort(key=lambda name: _may_lack_model(context.registry.find(name)))
        found += [Member.of(context, name, required=False) for name in others[:1]]
    if not found or len({*found, *reviewers.members}) < 2:
        raise TrinityError(
            f"--confirm needs a second reviewer beside {reviewers.members[0].name}, other than the author. "
            "Name one, or leave out --confirm."
        )
    return replace(reviewers, confirmers=tuple(found))


def check_terms(context: Context, reviewers: Reviewers, terms: Terms) -> None:
    """Refuse terms that a reviewer cannot honour, before any starts."""
    for member in dict.fromkeys((*reviewers.members, *reviewers.confirmers)):
        provider = provider_of(context, member)
        if not provider.obstacle:
            defaults.check(provider, terms)
        if terms.on_quota and same_agent(terms.on_quota, member.name):
            raise TrinityError(
                f"--on-quota {terms.on_quota}: that agent is on the panel, and would count twice. "
                "Name another, or give --on-quota wait."
            )
