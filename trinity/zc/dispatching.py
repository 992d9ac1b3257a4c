"""zc's dispatch: from pairs of target and task to running agents."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from trinity import limits
from trinity.agents import targets
from trinity.agents.provider import Provider
from trinity.config import paths
from trinity.config.trinity_json import Preset, TaskType
from trinity.engine import instance_names, launch
from trinity.engine.context import Context
from trinity.engine.launch import Run
from trinity.errors import TrinityError
from trinity.hints import TYPE_CHECKING, NamedTuple
from trinity.model import Access, Conversation, InstanceTurn, Task, Terms, new_id

# Panels bring in git and the reports, so they are loaded only by a call that names a preset.
if TYPE_CHECKING:
    from trinity.changes.freeze import Selection
    from trinity.flows.panel.members import Reviewers, Skipped
    from trinity.flows.panel.request import ReviewRequest
# Chinese has no spaces, so only ASCII letters and digits extend a word: "请review代码" is a review.
_TYPE_WORDS = {
    TaskType.REVIEW: r"(?a)\b(review(s|ing)?)\b|审查",
    TaskType.TDD: r"(?a)\b(tdd|test(s|ing)?)\b|测试",
    TaskType.PRP: r"(?a)\b(prp|proposals?)\b",
}


class ZcOptions(NamedTuple):
    new: bool = False
    terms: Terms = Terms()
    worktree: bool = False  # each instance gets one, if it has none
    selection: Selection | None = None  # what a panel is to review
    out_dir: str | None = None
    exclude: tuple[str, ...] = ()
    confirm: bool = False
    announce: Callable[[str], None] = lambda _: None  # is given what the caller should know about the call
    source: str = "user"


class ZcStarted(NamedTuple):
    tasks: list[Task]
    skipped: list[Skipped]  # optional members of a preset that are not usable


def dispatch(context: Context, pairs: Sequence[tuple[str, str]], options: ZcOptions) -> ZcStarted:
    launch.check_host()
    plan = _Plan(context, paths.allowed_cwd(context.project), options)
    for word, prompt in pairs:
        plan.add(word, prompt)
        if len(plan.runs) + sum(len(panel.reviewers.members) for panel in plan.panels) > limits.TASKS_PER_CALL:
            raise TrinityError(f"That is over the limit of {limits.TASKS_PER_CALL} tasks in one call. Split it.")
    writing = {"access": options.terms.access not in (None, Access.READ), "allow": options.terms.allow}
    for option, given in {**writing, "worktree": options.worktree}.items():
        if given and not plan.runs:
            raise TrinityError(f"A panel only reads. Leave out --{option}.")
    if not plan.panels and (options.selection or options.out_dir):
        raise TrinityError("Only a review preset takes a scope or --out-dir. Name one, or use `trinity review`.")
    if not plan.panels and (options.exclude or options.confirm):
        raise TrinityError("Only a review preset takes --exclude or --confirm. Name one, or use `trinity review`.")
    if not options.worktree:
        return ZcStarted(_start(context, plan), plan.skipped)
    from trinity.zc import worktrees

    launch.caller()  # which may refuse, before anything is made
    with worktrees.provided(context, plan.runs) as notes:
        started = _start(context, plan)
    for note in notes:
        options.announce(note)
    return ZcStarted(started, plan.skipped)


def _start(context: Context, plan: _Plan) -> list[Task]:
    if not plan.panels:
        return launch.start(context, plan.runs)
    from trinity.flows.panel import request

    return request.begin(context, plan.panels, plan.runs)


class _Plan:
    def __init__(self, context: Context, cwd: str, options: ZcOptions) -> None:
        self._context, self._registry, self._cwd, self._options = context, context.registry, cwd, options
        self.runs: list[Run] = []
        self.panels: list[ReviewRequest] = []
        self.skipped: list[Skipped] = []

    def add(self, word: str, prompt: str) -> None:
        target = targets.parse(word, self._registry)
        if isinstance(target, Preset):
            return self._add_preset(word, target, launch.check_prompt(prompt))
        provider = self._registry.require(target.provider)
        launch.check_prompt(prompt)
        if isinstance(target, targets.Single):
            return self._add_run(provider, target.key, prompt)
        for _ in range(target.number):
            self._add_run(provider, launch.fresh_instance(provider.name), prompt)
        return None

    def _add_preset(self, word: str, preset: Preset, prompt: str) -> None:
        from trinity.flows.context import provider_of
        from trinity.flows.panel import members

        kind = preset.task_type or guess_type(prompt)
        reviewers = members.of_preset(self._context, word, preset, "explicit")
        self.skipped += reviewers.skipped
        providers = [provider_of(self._context, member) for member in reviewers.members]
        if all(member.obstacle for member in providers):
            causes = " ".join(f"{each.name}: {each.obstacle.whole}" for each in providers if each.obstacle)
            raise TrinityError(f"No provider of {word} is usable. {causes}")
        if kind is TaskType.REVIEW or targets.redefined_panel(word, self._registry.config):
            self.panels.append(self._panel(reviewers, prompt))
        else:
            for provider in providers:
                self._add_run(provider, provider.name, prompt, preset.task_type)

    def _panel(self, reviewers: Reviewers, prompt: str) -> ReviewRequest:
        from dataclasses import replace

        from trinity.changes.freeze import Selection
        from trinity.flows.panel import members
        from trinity.flows.panel.request import ReviewRequest

        options = self._options
        pull = re.search(r"(?ai)\bPR ?#(\d{1,9})\b", prompt)
        selection = options.selection or (Selection(pr=int(pull[1])) if pull else Selection())
        asked = selection != Selection()
        return ReviewRequest(
            members.with_confirmers(self._context, reviewers) if options.confirm else reviewers,
            prompt,
            replace(selection, exclude=options.exclude),
            asked,
            out_dir=options.out_dir,
            terms=options.terms._replace(access=None, allow=()),
            as_instances=True,
            announce=options.announce,
        )

    def _add_run(self, provider: Provider, key: str, prompt: str, kind: TaskType | None = None) -> None:
        options = self._options
        key = instance_names.in_use(self._context, key, (run.task.turn.instance for run in self.runs))
        conversation = Conversation.NEW if options.new else Conversation.RESUME
        task = Task(
            id=new_id(),
            source_agent=options.source,
            target_agent=provider.name,
            task_type=(kind or guess_type(prompt)).value,
            prompt=prompt,
            cwd=self._cwd,
            turn=InstanceTurn(instance=key, conversation=conversation),
            terms=options.terms,
        )
        self.runs.append(Run.of(task, provider, self._registry, guessed=kind is None))


def guess_type(text: str) -> TaskType:
    lowered = text.lower()
    return next((kind for kind, words in _TYPE_WORDS.items() if re.search(words, lowered)), TaskType.GENERAL)
