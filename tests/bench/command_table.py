"""Each command and MCP tool, in an order in which each finds what it needs. `commands.py` times them.

`{task}` is the first task of the last row that made any, `{finding}` an open finding, `{review}` the last review's
folder, and `{text}` the prompt, which a command reads from stdin.
"""

from typing import NamedTuple


class Row(NamedTuple):
    call: str  # a command's words, or a tool's name and its arguments as NAME=JSON or NAME=TEXT
    runs: int = 0  # agents and checks that it waits for, one after another
    looks: int = 0  # times that it has to find out what has changed in a checkout
    checkouts: int = 0  # that it has to make or remove
    code: int = 0  # any but 0 is an error for a tool
    before: str = ""  # a method of `Session`, which is not timed


COMMANDS = (
    Row("init --out ../made.json --force", before="clean"),
    Row("providers"),
    Row("trust --show"),
    Row("doctor"),
    Row("mcp config claude"),
    Row("session write . a id summary"),
    Row("session read . a"),
    Row("hook install pre-push"),
    Row("hook remove pre-push"),
    Row("route -"),
    Row("send codex -"),
    Row("inbox codex --mark-read"),
    Row("dispatch-auto -"),
    Row("worker codex --once", runs=1, looks=2),
    Row("dispatch codex - --wait", runs=1, looks=2),
    Row("retry {task} --wait", runs=1, looks=2),
    Row("continue {task} more", runs=1, looks=2),
    Row("zc slow -"),
    Row("zc heartbeat", before="started"),
    Row("watch --once"),
    Row("steer {task} stop", runs=1),
    Row("cancel {task}", looks=1),
    Row("zc --wait --new author -", runs=1, looks=2),
    Row("zc status"),
    Row("zc result author"),
    Row("zc wait author"),
    Row("wait {task}"),
    Row("status {task}"),
    Row("status"),
    Row("tasks"),
    Row("latest user"),
    Row("logs {task}"),
    Row("usage"),
    Row("diff {task}", looks=1),
    Row("undo {task}", looks=1),
    Row("undo {task} --redo", looks=1),
    Row("review --providers critic", runs=1, looks=1, checkouts=1, code=1),
    Row("synthesize {review}", code=1),
    Row("findings"),
    Row("dismiss {finding} --why meant", before="find"),
    Row("gate --reviewers judge", runs=2, looks=2, checkouts=1),
    Row("proof {task}"),
    Row("orchestrate x --agent reverter --reviewers judge", runs=3, looks=3, checkouts=1, code=3),
    Row("accept {task} --why meant"),
    Row("orchestrate x --agent author --reviewers judge --worktree", runs=3, looks=3, checkouts=2, before="clean"),
    Row("worktree list"),
    Row("worktree diff {task}", looks=1),
    Row("land {task}", runs=1, looks=2, checkouts=1),
    Row("zc --wait --worktree author:w x", runs=1, looks=2, checkouts=1),
    Row("worktree apply {task} --force", looks=2),
    Row("zc clear all --yes", checkouts=1),
    Row("prune --dry-run"),
)
DEMO = Row("demo", runs=30, checkouts=5)  # it makes its own input, so it is timed once

IN_A_WORKTREE = 'trinity_orchestrate action=run task=x agent=author reviewers=["judge"] worktree=true'
TOOLS = (
    Row("trinity_doctor"),
    Row("trinity_skill_search query=parser"),
    Row("trinity_skill_load skill_name=s0"),
    Row("trinity_send target_agent=codex message={text}"),
    Row("trinity_inbox agent=codex mark_read=true"),
    Row("trinity_worker_daemon agent=critic action=start", runs=1, before="clean"),
    Row("trinity_worker_daemon agent=critic action=stop"),
    Row("trinity_dispatch_auto task={text}"),
    Row("trinity_worker agent=codex", runs=1, looks=2),
    Row("trinity_follow_up action=retry task_id={task}", runs=1, looks=2),
    Row("trinity_follow_up action=continue task_id={task} message=more", runs=1, looks=2),
    Row("trinity_dispatch target_agent=slow task={text} start=true"),
    Row("trinity_follow_up action=steer task_id={task} message=stop", runs=1, before="started"),
    Row("trinity_cancel task_id={task}", looks=1),
    Row("trinity_dispatch target_agent=author task={text} wait=true", runs=1, looks=2),
    Row("trinity_status task_id={task}"),
    Row("trinity_tasks"),
    Row("trinity_latest agent=mcp"),
    Row("trinity_show action=status"),
    Row("trinity_show action=logs task_id={task}"),
    Row("trinity_show action=usage"),
    Row("trinity_show action=diff task_id={task}", looks=1),
    Row("trinity_change action=undo task_id={task}", looks=1),
    Row("trinity_change action=redo task_id={task}", looks=1),
    Row('trinity_review providers=["critic"]', runs=1, looks=1, checkouts=1),
    Row("trinity_show action=findings"),
    Row("trinity_change action=dismiss finding={finding} why=meant", before="find"),
    Row("trinity_change action=reopen finding={finding}"),
    Row('trinity_orchestrate action=gate task=x reviewers=["judge"]', runs=2, looks=2, checkouts=1),
    Row("trinity_proof task_id={task}"),
    Row(IN_A_WORKTREE, runs=3, looks=3, checkouts=2, before="clean"),
    Row("trinity_show action=worktrees"),
    Row("trinity_show action=worktree_diff task_id={task}", looks=1),
    Row("trinity_change action=land task_id={task}", runs=1, looks=2, checkouts=1),
    Row(f"{IN_A_WORKTREE} brief=true", runs=3, looks=3, checkouts=2),
    Row("trinity_change action=apply task_id={task}", looks=2),
    Row("trinity_change action=cleanup task_id={task}", checkouts=1),
)
NOT_TIMED = {"trinity_change action=post"}  # it needs GitHub
