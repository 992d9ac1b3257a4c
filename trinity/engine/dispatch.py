"""Giving a new task, or an ended one again, to one agent: into its workers' queue, or straight to a supervisor."""

from __future__ import annotations

import json

from trinity.agents import targets
from trinity.agents.provider import ObstacleKind
from trinity.config import paths
from trinity.engine import instance_names, launch, tasks
from trinity.engine.context import Context
from trinity.engine.defaults import at_most
from trinity.engine.task_json import task_json
from trinity.errors import TrinityError
from trinity.hints import TYPE_CHECKING, NamedTuple
from trinity.model import Access, Conversation, InstanceTurn, Origin, Task, Terms, identity, new_id
from trinity.runner import liveness
from trinity.text import one_line

if TYPE_CHECKING:
    from trinity.agents.router import Route

WORKER_ADVICE = "Run `trinity worker {agent}`, or use --start."


class DispatchRequest(NamedTuple):
    prompt: str
    source: str = "user"
    task_type: str | None = None
    cwd: str | None = None
    start: bool = False  # run it now, instead of leaving it for a worker
    instance: str | None = None
    terms: Terms = Terms()


class Dispatched(NamedTuple):
    context: Context
    agent: str
    request: DispatchRequest
    route: Route | None
    task: Task | None  # None when the agent is the one who asked
    notice: str | None = None


def dispatch(context: Context, agent: str, request: DispatchRequest, route: Route | None = None) -> Dispatched:
    launch.check_prompt(request.prompt)
    for name, value in (("source agent", request.source), ("task type", request.task_type)):
        check_name(name, value)
    context = context.at(request.cwd)
    request = request._replace(cwd=context.project)
    if identity(agent) == identity(request.source) and not request.terms.model:
        return Dispatched(context, agent, request, route, None)
    key = request.instance and targets.instance_key(agent, request.instance)
    task = Task(
        id=new_id(),
        source_agent=request.source,
        target_agent=agent,
        task_type=request.task_type or None,
        prompt=request.prompt,
        cwd=request.cwd or "",
        route_json=json.dumps(vars(route), sort_keys=True, ensure_ascii=False) if route else None,
        turn=InstanceTurn(
            instance=instance_names.in_use(context, key) if key else None,
            conversation=Conversation.RESUME if request.instance else Conversation.APART,
        ),
        terms=request.terms,
    )
    notice, registry = check_target(context, agent, request.start), context.registry
    run = launch.Run.of(task, registry.require(agent), registry) if request.start else launch.Run(task, None)
    return Dispatched(context, agent, request, route, launch.start(context, [run])[0], notice)


def dispatch_auto(context: Context, request: DispatchRequest, previous: str | None = None) -> Dispatched:
    from trinity.engine import routing  # a dispatch by name is quicker without it

    here, prompt = context.at(request.cwd), launch.check_prompt(request.prompt)
    route = routing.route(here, prompt, request.task_type, previous, request.source)
    return dispatch(context, route.agent, request._replace(task_type=route.task_type), route)


def check_name(what: str, value: str | None) -> None:
    if value is not None and (len(value) > 128 or not value.isprintable() or (not value and what != "task type")):
        raise TrinityError(f"The {what} must be 1 to 128 printable characters, not {one_line(value, 40)!r}.")


def check_target(context: Context, agent: str, starting: bool) -> str | None:
    """Refuse an agent that cannot run the task. Returns a notice if the task will have to wait for a worker."""
    check_name("agent", agent)
    if starting:
        if not context.registry.find(agent):
            raise context.registry.unknown(agent, "agent")
        context.registry.require(agent)
        return None
    if "@" in agent:  # a dispatch to a live worker needs no registry otherwise
        agent = context.registry.without_model(agent)
    workers = liveness.workers_for(context.bus, agent)
    if any(worker.taking for worker in workers):
        return None
    provider = context.registry.find(agent)
    # A worker may have an agents file that the caller has not named.
    if provider is None and not workers and not context.bus.tasks.last_run(agent, everywhere=True):
        raise context.registry.unknown(agent, "agent")
    obstacle = provider.obstacle if provider else None
    if obstacle and obstacle.kind is ObstacleKind.TRUST:
        context.registry.require(agent)
    cause = f"No worker is running for {agent}"
    if workers:
        cause = f"The worker for {agent} is stopping or cannot use its config (its log says which)"
    notice = f"{cause}, so the task waits. {WORKER_ADVICE.format(agent=agent)}"
    return f"{notice} It is not usable here: {obstacle.message}" if obstacle else notice


def dispatched_json(sent: Dispatched) -> dict[str, object]:
    route = dict(vars(sent.route)) if sent.route else None
    if sent.task:
        extras = {"route": route, "notice": sent.notice}
        return {**task_json(sent.task, sent.context.bus), **{name: value for name, value in extras.items() if value}}
    return {
        "ok": True,
        "status": "self_route",
        "source_agent": sent.request.source,
        "target_agent": sent.agent,
        "task": sent.request.prompt,
        "cwd": sent.request.cwd,
        "task_type": sent.request.task_type or None,
        "route": route or {"agent": sent.agent},
        "dispatched": False,
        "task_id": None,
        "recommended_action": "This task is yours: do it here, or dispatch it to another agent by name.",
    }


def retry(context: Context, prefix: str, terms: Terms | None = None) -> Task:
    """Run a task again. What `terms` leaves open is as before, and its `allow` adds to the old one."""
    asked = terms or Terms()
    old = tasks.status(context, prefix)
    if not old.status.final:
        raise TrinityError(f"Task {old.id} is still {old.status.value}. Wait for it, or cancel it first.")
    if not old.can_retry:
        raise TrinityError(f"Task {old.id} is a step of a review or a gate. Run that command again instead.")
    ours = context.bus.owns(old)
    # An instance's turn is put back in its worktree when it starts.
    here = (old.turn.instance and old.turn.project) or old.cwd
    cwd = paths.allowed_cwd(here if ours else old.owner.mapped_from or old.cwd)
    registry = context.at(cwd).registry
    task = Task(
        id=new_id(),
        source_agent=old.source_agent,
        target_agent=old.target_agent,
        task_type=old.task_type,
        prompt=old.prompt,
        cwd=cwd,
        route_json=old.route_json,
        turn=InstanceTurn(instance=old.turn.instance, conversation=old.turn.conversation),
        terms=_again(old.terms if ours else old.terms._replace(allow=()), asked),
        origin=Origin(retry_of=old.id),
    )
    provider = registry.require(old.target_agent)
    if not (ours or asked.access):  # another machine's row does not choose the access here
        task = at_most(task, registry.access(provider), asked.allow)
    if asked.allow and task.terms.access is Access.READ:
        raise TrinityError(f"--allow needs edit access, and task {old.id} had read. Add --access edit.")
    return launch.start(context, [launch.Run.of(task, provider, registry)])[0]


def _again(old: Terms, asked: Terms) -> Terms:
    """A retry is a call of its own, so it has the whole of its budget."""
    return Terms(
        access=asked.access or old.access,
        timeout=asked.timeout or old.timeout,
        model=asked.model or old.model,
        effort=asked.effort or old.effort,
        allow=tuple(dict.fromkeys((*old.allow, *asked.allow))),
        budget=asked.budget or old.budget,
        on_quota=asked.on_quota or old.on_quota,
    )
