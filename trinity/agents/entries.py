"""Reading a provider's entry in trinity.json."""

from __future__ import annotations

import os
import re

from trinity.agents import cli_string, known, stock
from trinity.agents.provider import Obstacle, Provider, Source, Traits
from trinity.config.settings import Setting
from trinity.model import Access


def apply(name: str, source: Source, entry: Setting, below: Provider | None) -> Provider:
    """An entry with a `cli` replaces the provider `below`, from the stock or an earlier file. Others adjust it."""
    provider = below or Provider(name, source)
    if entry.get("cli").given:
        provider = _from_cli(name, source, entry.get("cli"))
    resume_arg, resumes = entry.get("resume_arg"), entry.get("supports_resume")
    return provider._replace(
        env={**provider.env, **variables(entry)},
        keep_env=provider.keep_env + entry.get("keep_env").texts(),
        timeout=entry.get("timeout").seconds() or provider.timeout,
        access=entry.get("access").choice(Access) or provider.access,
        resumes=resumes.flag() if resumes.given else provider.resumes,
        resume_args=tuple(resume_arg.text().split()) if resume_arg.given else provider.resume_args,
        traits=provider.traits if traits(entry) == Traits() else traits(entry),
    )


def variables(entry: Setting) -> dict[str, str]:
    for variable, value in entry.get("env").items():
        if not re.fullmatch(r"[^=\0]+", variable):
            raise value.wrong("is not the name of a variable")
    return {variable: cli_string.expand(value.text()) for variable, value in entry.get("env").items()}


def traits(entry: Setting) -> Traits:
    priority = entry.get("priority")
    return Traits(
        entry.get("roles").texts(),
        entry.get("capabilities").texts(),
        priority.number("a number", -1e9, 1e9) if priority.given else 0,
    )


def _from_cli(name: str, source: Source, cli: Setting) -> Provider:
    written = cli.text()
    try:
        env, argv = cli_string.split(written)
    except ValueError as error:
        raise cli.wrong(f"cannot be split into words: {str(error).lower()}") from None
    if not argv:
        raise cli.expected("a command")
    provider = Provider(name, source, cli_string.masked(written), argv, env=env)
    wrapper = known.wrapper(argv[0])
    if wrapper and not os.path.exists(argv[0]) and (same := stock.provider(wrapper)):
        # The trinity skill has been removed. The stock provider does what its script did.
        argv = (same.argv[0], *argv[1:])
        return same._replace(name=name, source=source, shown=provider.shown, argv=argv, env={**same.env, **env})
    if wrapper and wrapper in stock.GATEWAYS:
        key = stock.gateway_key(wrapper)
        env = {**stock.GATEWAYS[wrapper].aliases, **env}
        return provider._replace(env=env, obstacle=key if isinstance(key, Obstacle) else None)
    return provider
