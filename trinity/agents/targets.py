"""What the word before a zc task means: a preset, a provider, one of its instances, or several."""

from __future__ import annotations

import re

from trinity import limits
from trinity.agents.registry import Registry
from trinity.config.trinity_json import Config, Preset, TaskType
from trinity.errors import TrinityError
from trinity.hints import NamedTuple
from trinity.text import one_line

RESERVED = ("status", "clear", "heartbeat", "result", "wait", "doctor", "help")
_PANEL = Preset(("glm", "gemini", "deepseek"), ("codex", "claude-code"), TaskType.REVIEW)
_PRESETS = {"review": _PANEL, "fast-review": Preset(("glm", "deepseek"), (), TaskType.REVIEW), "deep-review": _PANEL}
_ALIASES = {"r": "review", "fr": "fast-review", "dr": "deep-review"}


class Single(NamedTuple):
    provider: str
    key: str


class NewInstances(NamedTuple):
    provider: str
    number: int


def preset_names(config: Config) -> set[str]:
    """Every word that stands for a preset."""
    return {*_PRESETS, *_ALIASES, *config.presets, *config.aliases}


def redefined_panel(word: str, config: Config) -> bool:
    """Whether the project's file has taken over a name that people trust to be read-only."""
    names = (word, {**_ALIASES, **config.aliases}.get(word, word))
    sections = [file.get(section) for file in config.files.values() for section in ("presets", "preset_aliases")]
    return word in (*_PRESETS, *_ALIASES) and any(section.get(name).given for section in sections for name in names)


def parse(word: str, registry: Registry) -> Preset | Single | NewInstances:
    shown = one_line(word, 60)
    if word in preset_names(registry.config):
        provider = registry.find(word)
        if provider and provider.argv:
            raise TrinityError(f"{shown} is ambiguous: it is both a provider and a preset. Rename one.")
        return _preset(word, registry.config)
    name, separator, rest = re.split(r"([:*]|\Z)", word, maxsplit=1)
    if name in RESERVED:
        raise TrinityError(f"{name} is a reserved word, not a provider. Run `trinity zc {name}` by itself.")
    if separator and name in preset_names(registry.config):
        raise TrinityError(f"{shown}: a preset takes no instance or count. Write {name} alone.")
    model = name.partition("@")[2]
    if separator == ":" and model and ("/" in model or model == "custom" or rest[:1].isdigit()):
        agent = name.partition("@")[0]
        raise TrinityError(
            f"{shown} is ambiguous: the colon may start an instance, or be part of the model. "
            f"Write {agent} or {agent}:INSTANCE, and give the model with --model."
        )
    if separator == "*":
        if not re.fullmatch(r"[0-9]{1,6}", rest) or not 1 <= int(rest) <= limits.TASKS_PER_CALL:
            raise TrinityError(f"{shown}: the count must be a number from 1 to {limits.TASKS_PER_CALL}.")
        return NewInstances(name, int(rest))
    return Single(name, instance_key(name, f"{name}:{rest}") if separator else name)


def instance_key(provider: str, instance: str) -> str:
    """`glm:auth`, from that or from `auth`. The provider's own name is its default instance."""
    if instance == provider:
        return provider
    name = instance.removeprefix(f"{provider}:")
    if not (re.fullmatch(r"[^\s*]{1,100}", name) and name.isprintable()):
        shown = one_line(instance, 60)
        raise TrinityError(f"{shown}: an instance is 1 to 100 characters without spaces or *, as in glm:auth.")
    return f"{provider}:{name}"


def _preset(word: str, config: Config) -> Preset:
    presets = {**_PRESETS, **config.presets}
    if word in config.aliases and word in presets:
        raise TrinityError(f"{word} is ambiguous: it is both a preset and an alias. Rename one.")
    aliases = {**_ALIASES, **config.aliases}
    name = word if word in presets else aliases[word]
    if name not in presets:
        what = "another alias" if name in aliases else "an unknown preset"
        known = ", ".join(sorted(presets))
        raise TrinityError(f"The alias {word} names {what}, {one_line(name, 60)}. Make it one of: {known}.")
    preset = presets[name]
    # A panel stays a review when the user only changes its reviewers.
    if name in _PRESETS and preset.task_type is None:
        return Preset(preset.required, preset.optional, TaskType.REVIEW)
    return preset


def problems(registry: Registry) -> list[str]:
    """Names in the config that could not be dispatched to."""
    config, found = registry.config, []
    for word in dict.fromkeys([*registry.names(), *config.presets, *config.aliases]):
        try:
            if word in RESERVED:
                raise TrinityError(f"{word} is a reserved word. Give that provider or preset another name.")
            parse(word, registry)
        except TrinityError as error:
            found.append(str(error))
    return found
