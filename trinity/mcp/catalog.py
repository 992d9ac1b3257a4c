"""All that the server offers. A client puts this in its model's context, so every word costs."""

from __future__ import annotations

from trinity import limits
from trinity.mcp import bounds
from trinity.mcp.declaration import Action, Choice, Effect, Flag, Number, Parameter, Several, TaskId, Text, Tool

INSTRUCTIONS = (
    "Trinity hands work to other agent CLIs; trinity_doctor lists the usable ones. "
    "For a result now, call trinity_dispatch with wait=true. For parallel or long work, use start=true, then "
    "trinity_status with wait=true. With neither, the task only queues for trinity_worker. "
    "The agent sees only your task text, so make it complete. "
    "Tasks outlive a wait and this connection: after a timeout or an interruption, do not dispatch again. "
    'Find the task with trinity_latest (agent "mcp"), then wait with trinity_status. Only trinity_cancel ends it. '
    "Always set brief=true where it is offered, unless you need every field. "
    "To have your own edits judged, give your CLI's name as source_agent, so that another reviews them. "
    "Where a reply advises a `trinity` command, use the tool or action of that name. "
    "accept, trust, --force, --allow and --verify are the user's to type. "
    "Land, dismiss or post only when the user asks."
)

NAME, PATH = Text(128), Text(4096)
TASK = Parameter("task", Text(lines=True), "The whole prompt", required=True)
TASK_ID = Parameter("task_id", TaskId(), required=True)
AGENT = Parameter("agent", NAME, required=True)
TARGET = Parameter("target_agent", NAME, required=True)
SOURCE = Parameter("source_agent", NAME, "Who asks", "mcp")
CWD = Parameter("cwd", PATH, "Default: the server's")
TASK_TYPE = Parameter("task_type", NAME, "As implementation, code_review")
PREVIOUS = Parameter("previous_agent", NAME, "An agent to avoid")
START = Parameter("start", Flag(), "Run now, in the background", False)
WAIT = Parameter("wait", Flag(), "Run now, and wait", False)
WAIT_TIMEOUT = Parameter("wait_timeout", Number(bounds.WAIT_SECONDS, whole=False), "Seconds", 600)
WAITS = Parameter("wait", Flag(), default=True)
AGENTS = Several(NAME, limits.TASKS_PER_CALL)
WORK = Parameter("task_id", NAME, "Or an instance", required=True)
BRIEF = Parameter("brief", Flag(), "Short result", False)
FIX_ROUNDS = Parameter("fix_rounds", Number(limits.FIX_ROUNDS, zero=True), default=0)
PRESET = Parameter("preset", NAME)
STAGED = Parameter("staged", Flag(), default=False)
BASE = Parameter("base", PATH, "The commits since this ref")
BRANCH, PR = Parameter("branch", PATH), Parameter("pr", Number(10**9))
ALL = Parameter("all", Flag(), "Others' edits too", False)
OFFSET = Parameter("offset", Number(2**53, zero=True), "A reply's next_offset", 0)
MESSAGE, FINDING = Parameter("message", Text(lines=True)), Parameter("finding", NAME, required=True)
# `handlers/terms.py` reads these.
ACCESS = Parameter("access", Choice(("read", "edit", "full")))
TIMEOUT = Parameter("timeout", Number(limits.TIMEOUT_SECONDS, whole=False), "Deadline, in seconds")
SPENDING = (
    Parameter("model", Text(200)),
    Parameter("effort", Text(32)),
    Parameter("budget", Text(32), "5usd, or 200k tokens"),
    Parameter("on_quota", Text(400), "wait, or another agent"),
)
TERMS = (ACCESS, TIMEOUT, *SPENDING)
PANEL = (PRESET, Parameter("exclude", Several(PATH, 100), default=()), Parameter("confirm", Flag(), default=False))
LIMIT = Parameter("limit", Number(100), default=20)

_TOOLS = (
    Tool(
        "trinity_dispatch",
        "Give a task to an agent, such as codex. It only queues unless start or wait is set.",
        Effect.RUNS_AGENTS,
        "tasks.dispatch_to",
        (
            TARGET,
            TASK,
            SOURCE,
            CWD,
            TASK_TYPE,
            Parameter("instance", NAME, "A conversation to keep or resume"),
            Parameter("worktree", Flag(), "The instance gets its own", False),
            *TERMS,
            START,
            WAIT,
            WAIT_TIMEOUT,
            BRIEF,
        ),
    ),
    Tool(
        "trinity_dispatch_auto",
        "Dispatch to the agent that routing picks.",
        Effect.RUNS_AGENTS,
        "tasks.dispatch_auto",
        (TASK, SOURCE, CWD, TASK_TYPE, PREVIOUS, *TERMS, START, WAIT, WAIT_TIMEOUT, BRIEF),
    ),
    Tool(
        "trinity_orchestrate",
        "An agent works, the project's checks run, another reviews. "
        "Action gate judges an existing change. Trust only outcome accepted.",
        Effect.RUNS_AGENTS,
        "gate.orchestrate",
        (
            TASK,
            SOURCE,
            CWD,
            Parameter("agent", NAME, "The author"),
            Parameter("reviewers", AGENTS, default=()),
            *PANEL,
            FIX_ROUNDS,
            Parameter("require_test", Flag(), "A test must fail without it", False),
            *TERMS,
            WAITS,
            WAIT_TIMEOUT,
            BRIEF,
        ),
        then="gate.outcome",
        actions=(
            Action(
                "run",
                "gate.orchestrate",
                (
                    TASK_TYPE,
                    PREVIOUS,
                    Parameter("pipeline", PATH, "A plan's file of steps"),
                    Parameter("dry_run", Flag(), default=False),
                    Parameter("best_of", AGENTS, "Each tries, in a worktree", ()),
                    Parameter("worktree", Flag(), "Leave the checkout alone", False),
                ),
            ),
            Action("gate", "gate.existing", (STAGED, BASE)),
        ),
    ),
    Tool(
        "trinity_review",
        "Have several agents review a change, by default the working tree's.",
        Effect.RUNS_AGENTS,
        "review.review",
        (
            Parameter("focus", Text(lines=True)),
            SOURCE,
            CWD,
            STAGED,
            BASE,
            Parameter("head", PATH),
            PR,
            Parameter("scope", PATH, "Only this path"),
            Parameter("providers", AGENTS, "Default: all usable", ()),
            *PANEL,
            TIMEOUT,
            *SPENDING,
            WAITS,
            WAIT_TIMEOUT,
            BRIEF,
        ),
        then="review.outcome",
    ),
    Tool(
        "trinity_follow_up",
        "Continue stopped work or answer its question; steer a running agent; retry afresh.",
        Effect.RUNS_AGENTS,
        "",
        (WORK, CWD, BRIEF),
        then="follow_up.outcome",
        actions=(
            Action(
                "continue",
                "follow_up.go_on",
                (
                    MESSAGE,
                    Parameter("agent", NAME, "Who takes over"),
                    FIX_ROUNDS._replace(default=None),
                    *TERMS,
                    WAITS,
                    WAIT_TIMEOUT,
                ),
            ),
            Action(
                "steer", "follow_up.steer", (MESSAGE._replace(required=True), Parameter("only", Flag(), default=False))
            ),
            Action("retry", "follow_up.retry", (*TERMS, WAITS, WAIT_TIMEOUT)),
        ),
    ),
    Tool(
        "trinity_show",
        "Read about work. status lists what runs and what needs the user.",
        Effect.READS,
        "",
        (CWD,),
        actions=(
            Action("status", "show.project", (BRIEF,)),
            Action("diff", "show.diff", (WORK, Parameter("stat", Flag(), default=False), ALL, OFFSET)),
            Action("logs", "show.logs", (WORK, OFFSET)),
            Action("findings", "show.findings", (BRANCH, PR)),
            Action("worktrees", "show.worktree_list"),
            Action("worktree_diff", "show.worktree_diff", (WORK, OFFSET)),
            Action("usage", "show.usage"),
        ),
    ),
    Tool(
        "trinity_change",
        "Undo a task's edits, apply its worktree, land (commit) accepted work, dismiss a finding, post a review.",
        Effect.RUNS_AGENTS,
        "",
        (CWD,),
        actions=(
            Action("undo", "change.undo", (WORK, ALL)),
            Action("redo", "change.redo", (WORK,)),
            Action("apply", "change.apply", (WORK,)),
            Action("cleanup", "change.cleanup", (WORK, Parameter("delete_branch", Flag(), default=False))),
            Action(
                "land",
                "land.land",
                (
                    WORK._replace(required=False),
                    Parameter("task_ids", AGENTS, default=()),
                    BRANCH,
                    FIX_ROUNDS,
                    *SPENDING,
                    WAIT_TIMEOUT,
                    BRIEF,
                ),
            ),
            Action(
                "dismiss", "change.dismiss", (FINDING, Parameter("why", Text(lines=True), required=True), BRANCH, PR)
            ),
            Action("reopen", "change.reopen", (FINDING, BRANCH, PR)),
            Action("post", "change.post", (WORK,)),
        ),
    ),
    Tool("trinity_proof", "Get a task's evidence: diff, reviews, checks.", Effect.READS, "gate.proof", (TASK_ID,)),
    Tool(
        "trinity_status",
        "Get a task's state and result.",
        Effect.READS,
        "tasks.status",
        (TASK_ID, WAIT._replace(about="Wait until it ends"), WAIT_TIMEOUT, BRIEF),
    ),
    Tool(
        "trinity_latest",
        "Find the newest task that an agent dispatched.",
        Effect.READS,
        "tasks.latest",
        (AGENT._replace(about="Its source_agent, usually mcp"), Parameter("include_reviews", Flag(), default=False)),
    ),
    Tool(
        "trinity_tasks",
        "List recent tasks, newest first.",
        Effect.READS,
        "tasks.recent",
        (Parameter("agent", NAME), LIMIT),
    ),
    Tool("trinity_cancel", "Stop a task and all that it dispatched.", Effect.ENDS, "tasks.cancel", (TASK_ID,)),
    Tool(
        "trinity_worker",
        "Run an agent's oldest queued task, or task_id, and wait.",
        Effect.RUNS_AGENTS,
        "workers.run_one",
        (AGENT, TASK_ID._replace(required=False), WAIT_TIMEOUT),
    ),
    Tool(
        "trinity_worker_daemon",
        "Control a background worker for an agent's queue.",
        Effect.RUNS_AGENTS,
        "workers.control",
        (AGENT, Parameter("action", Choice(("start", "stop", "status")), required=True)),
    ),
    Tool(
        "trinity_doctor",
        "Check the setup, and list the usable agents.",
        Effect.READS,
        "health.doctor",
        (
            Parameter("scan_root", PATH, "Scanned for secrets"),
            Parameter("runtime_root", PATH),
            Parameter("retired_ports", Several(Number(65535), 32), "Must be closed", ()),
        ),
    ),
    Tool(
        "trinity_inbox",
        "Read an agent's messages, newest first.",
        Effect.ADDS,
        "tasks.inbox",
        (AGENT, Parameter("unread_only", Flag(), default=True), Parameter("mark_read", Flag(), default=False), LIMIT),
    ),
    Tool(
        "trinity_send",
        "Leave a message in another agent's inbox.",
        Effect.ADDS,
        "tasks.send",
        (TARGET, Parameter("message", Text(lines=True), required=True), SOURCE, TASK_ID._replace(required=False)),
    ),
    Tool(
        "trinity_skill_search",
        "Find installed skills that suit a job.",
        Effect.READS,
        "skills.search",
        (Parameter("query", Text(1000, lines=True), required=True), Parameter("limit", Number(20), default=5)),
    ),
    Tool(
        "trinity_skill_load",
        "Get a skill's instructions.",
        Effect.READS,
        "skills.load",
        (Parameter("skill_name", NAME, required=True),),
    ),
)
TOOLS = {tool.name: tool for tool in _TOOLS}
# Not listed. It stands for any tool that was asked for a brief, and so names the handle of that call's wait.
BRIEFLY = Tool("brief", "", Effect.READS, "", (), then="briefs.outcome")

MIME_TYPE = "application/json"
HEALTH, RECENT, ONE_TASK = "trinity://health", "trinity://tasks/recent", "trinity://tasks/"
RESOURCES = [
    {"uri": RECENT, "name": "recent_tasks", "description": "The 20 newest tasks", "mimeType": MIME_TYPE},
    {"uri": HEALTH, "name": "health", "description": "The report of trinity_doctor", "mimeType": MIME_TYPE},
]
TEMPLATES = [{"uriTemplate": ONE_TASK + "{task_id}", "name": "task", "description": "One task", "mimeType": MIME_TYPE}]
