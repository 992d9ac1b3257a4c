"""zc's dispatch: from pairs of target and task to running agents."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from trinity import limits, paths
from trinity.agents import targets, task_types
from trinity.agents.provider import Lack, Obstacle, Provider, Source
from trinity.agents.registry import Registry
from trinity.config import Preset, TaskType
from trinity.errors import TrinityError
from trinity.flows import launch
from trinity.flows.context import Context
from trinity.flows.launch import Run
from trinity.flows.terms import with_terms
from trinity.model import Access, Conversation, Task, new_id


@dataclass(frozen=True)
class Options:
    new: bool = False
    access: Access | None = None
    timeout: float | None = None


class Skipped(NamedTuple):
    provider: str
    reason: str


class Dispatch(NamedTuple):
    tasks: list[Task]
    skipped: list[Skipped]  # optional members of a preset that are not usable


def dispatch(context: Context, pairs: Sequence[tuple[str, str]], options: Options) -> Dispatch:
    launch.check_host()
    plan = _Plan(context.registry, paths.allowed_cwd(context.project), options)
    for word, prompt in pairs:
        plan.add(word, prompt)
        if len(plan.runs) > limits.TASKS_PER_CALL:
            break  # refused below
    return Dispatch(launch.start(context, plan.runs, context.registry.config.max_parallel), plan.skipped)


class _Plan:
    def __init__(self, registry: Registry, cwd: str, options: Options) -> None:
        self._registry, self._cwd, self._options = registry, cwd, options
        self.runs: list[Run] = []
        self.skipped: list[Skipped] = []

    def add(self, word: str, prompt: str) -> None:
        target = targets.parse(word, self._registry)
        if isinstance(target, Preset):
            return self._add_preset(word, target, launch.check_prompt(prompt))
        provider = self._registry.require(target.provider)
        kind = task_types.infer(launch.check_prompt(prompt))
        if isinstance(target, targets.Single):
            return self._add_run(provider, target.key, prompt, kind)
        for _ in range(target.number):
            self._add_run(provider, launch.fresh_instance(provider.name), prompt, kind)
        return None

    def _add_preset(self, word: str, preset: Preset, prompt: str) -> None:
        kind = preset.task_type or task_types.infer(prompt)
        panel = kind is TaskType.REVIEW or targets.redefined_panel(word, self._registry.config)
        members = []
        for name in (*preset.required, *preset.optional):
            provider = self._registry.find(name) or _absent(name)
            if provider.obstacle and name in preset.optional:
                self.skipped.append(Skipped(name, provider.obstacle.whole))
            elif provider.obstacle and provider.obstacle.lack is Lack.TRUST:
                self._registry.require(name)
            else:
                # A required member that cannot run stays in as a failure, so that nobody overlooks it.
                members.append(provider)
        if all(member.obstacle for member in members):
            causes = " ".join(f"{each.name}: {each.obstacle.whole}" for each in members if each.obstacle)
            raise TrinityError(f"No provider of {word} is usable. {causes}")
        for provider in members:
            self._add_run(provider, provider.name, prompt, kind, panel)

    def _add_run(self, provider: Provider, key: str, prompt: str, kind: TaskType, panel: bool = False) -> None:
        options = self._options
        conversation = Conversation.NEW if options.new else Conversation.RESUME
        task = Task(
            id=new_id(),
            source_agent="user",
            target_agent=provider.name,
            task_type=kind.value,
            prompt=prompt,
            cwd=self._cwd,
            instance=key,
            conversation=Conversation.APART if panel else conversation,
            access=options.access or (Access.READ if panel else None),
            timeout=options.timeout,
            capped=True,
        )
        self.runs.append(Run(with_terms(task, provider, self._registry), provider))


def _absent(name: str) -> Provider:
    message = f"missing config. Run `trinity providers add {name} --cli CMD`."
    return Provider(name, Source.USER, obstacle=Obstacle(Lack.CONFIG, message))
