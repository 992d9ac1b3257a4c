"""The tools that run queued tasks."""

from __future__ import annotations

from trinity.engine import launch
from trinity.engine.context import Context
from trinity.mcp.wire import Code, ToolResult, Wait, refusal
from trinity.workers import claiming, daemon, presence


def run_one(context: Context, agent: str, task_id: str | None, wait_timeout: float) -> ToolResult | Wait:
    launch.caller()  # at the depth limit, a worker would be a way around it
    if taken := claiming.start_detached(context, agent, task_id):
        return Wait((taken,), wait_timeout)
    message = f"No task of {agent} waits for a worker."
    if task_id:
        status = context.bus.tasks.peek(task_id).status.value
        message = f"Task {task_id} is {status}, and no worker can take it now. trinity_status follows it."
    return ToolResult({"status": "no_task", "message": message})


def control(context: Context, agent: str, action: str) -> ToolResult:
    return {"start": _start, "stop": _stop, "status": _status}[action](context, agent)


def _start(context: Context, agent: str) -> ToolResult:
    launch.caller()
    try:
        started = daemon.start(context, agent)
    except presence.AlreadyRunningError as error:
        return refusal(Code.SELF_DELEGATION, str(error), name="already_running")  # the number that Trinity Lite gives
    return ToolResult({"started": True, "pid": started.pid, "pid_file": started.pid_file})


def _status(context: Context, agent: str) -> ToolResult:
    found = daemon.find(context, agent)
    live = {"pid": found.pid, **({} if found.taking else {"taking_tasks": False})} if found.pid else {}
    return ToolResult({"running": bool(found.pid), **live, "pid_file": found.pid_file})


def _stop(context: Context, agent: str) -> ToolResult:
    found = daemon.find(context, agent)
    if not found.pid:
        return ToolResult({"stopped": False, "message": f"No worker daemon of {agent} is running on this bus."})
    if daemon.stop(found):
        return ToolResult({"stopped": True, "pid": found.pid})
    message = "It takes no more tasks, and ends after its current one. Stop it again to cancel that task."
    return ToolResult({"stopped": False, "pid": found.pid, "message": message})
