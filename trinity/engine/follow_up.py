"""The next turn of a task's conversation, as a new task."""

from __future__ import annotations

import os

from trinity.agents.provider import same_agent
from trinity.bus.store import Bus
from trinity.engine import dispatch, launch
from trinity.engine.context import Context
from trinity.errors import SelfDelegationError, TrinityError
from trinity.model import InstanceTurn, Origin, RunResult, Status, Task, Terms, new_id
from trinity.runner import takeover
from trinity.text import one_line


def latest(bus: Bus, task: Task) -> Task:
    """`task`, or if it has been continued, the last task that did so."""
    while follower := bus.tasks.follower(task.id):
        task = follower
    return bus.tasks.get(task.id)


def next_turn(bus: Bus, last: Task, message: str | None, agent: str | None, terms: Terms) -> Task:
    """The task that goes on with `last`, which has ended."""
    other = not same_agent(agent or last.target_agent, last.target_agent)
    agent = agent or last.target_agent
    if not (message or other) and last.run.needs_input:
        raise TrinityError(unanswered(last.id, last.run.result or ""))
    if not message and last.status is Status.COMPLETED and not last.run.needs_input:
        raise TrinityError(f"Task {last.id} has completed, so nothing is left to run. Give a message to ask for more.")
    if not os.path.isdir(last.cwd):
        raise TrinityError(f"The folder of task {last.id}, {last.cwd}, is gone, so its work cannot go on.")
    if other and same_agent(agent, last.source_agent):
        raise SelfDelegationError(f"{agent} is the one who asked. Finish the work there, or name another agent.")
    # An instance's pointer names a conversation of its own agent, so work that another has taken over leaves it.
    is_its_instance = same_agent((last.turn.instance or agent).partition(":")[0], agent)
    turns = _turns(bus, last)
    prompt = launch.check_prompt(_prompt(bus, turns, message, other))
    return Task(new_id(), last.source_agent, agent, last.task_type, prompt, last.cwd)._replace(
        route_json=None if other else last.route_json,
        run=RunResult(session_id=None if other else session_of(turns)),
        terms=last.terms.then(terms, other),
        origin=Origin(follows=last.id),
        turn=last.turn if is_its_instance else InstanceTurn(project=last.turn.project),
    )


def start(context: Context, last: Task, message: str | None, agent: str | None, terms: Terms) -> Task:
    """Go on with a task that is part of no flow."""
    bus, task = context.bus, next_turn(context.bus, last, message, agent, terms)
    context = context.at(last.turn.project or last.cwd)
    dispatch.check_target(context, task.target_agent, starting=True)

    def only_once() -> None:
        if (first := bus.tasks.follower(last.id)) and first.id != task.id:
            raise TrinityError(f"Task {first.id} has just continued this work. `trinity wait {first.id}` waits for it.")

    run = launch.Run.of(task, context.registry.require(task.target_agent), context.registry)
    return launch.start(context, [run], only_once)[0]


def unanswered(task_id: str, question: str) -> str:
    return f'Its agent asks: {one_line(question[-300:], 300)} Answer with `trinity continue {task_id} "ANSWER"`.'


def session_of(turns: list[Task]) -> str | None:
    """The conversation of the last turn's agent. A turn that failed at its start has none of its own."""
    own = (each for each in reversed(turns) if same_agent(each.target_agent, turns[-1].target_agent))
    return next((each.run.session_id for each in own if each.run.session_id), None)


def _turns(bus: Bus, last: Task) -> list[Task]:
    """From the first task that is still on the bus, to `last`."""
    turns = [last]
    while (earlier := turns[0].origin.follows) and bus.tasks.exists(earlier):
        turns.insert(0, bus.tasks.get(earlier))
    return turns


def _prompt(bus: Bus, turns: list[Task], message: str | None, other_agent: bool) -> str:
    first, last = turns[0], turns[-1]
    if not (message or other_agent or last.times.started_at):
        return last.prompt
    said = [*bus.tasks.steers.delivered(first)]
    for each in turns[1:]:
        said += filter(None, [takeover.message_in(each), *bus.tasks.steers.delivered(each)])
    task = takeover.with_messages(first.prompt, said)
    if not other_agent:
        return takeover.reminder(message or takeover.GO_ON, task)
    diff = takeover.diff_of([os.path.dirname(each.output_file) for each in turns if each.output_file])
    return takeover.prompt(task, takeover.how_it_ended(last), diff, message)
