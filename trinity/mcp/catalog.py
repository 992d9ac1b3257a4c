"""All that the server offers. A client puts this in its model's context, so every word costs."""

from __future__ import annotations

from trinity import limits
from trinity.mcp import bounds
from trinity.mcp.declaration import Choice, Effect, Flag, Number, Parameter, Several, TaskId, Text, Tool

INSTRUCTIONS = (
    "Trinity hands work to other agent CLIs; trinity_doctor lists the usable ones. "
    "For a result now, call trinity_dispatch with wait=true. For parallel or long work, use start=true, then "
    "trinity_status with wait=true. With neither, the task only queues for trinity_worker. "
    "The agent sees only your task text, so make it complete. "
    "Tasks outlive a wait and this connection: after a timeout or an interruption, do not dispatch again. "
    'Find the task with trinity_latest (agent "mcp"), then wait with trinity_status. Only trinity_cancel ends it.'
)

NAME, PATH = Text(128), Text(4096)
TASK = Parameter("task", Text(lines=True), "The whole prompt", required=True)
TASK_ID = Parameter("task_id", TaskId(), required=True)
AGENT = Parameter("agent", NAME, required=True)
TARGET = Parameter("target_agent", NAME, required=True)
SOURCE = Parameter("source_agent", NAME, "Who asks", "mcp")
CWD = Parameter("cwd", PATH, "Default: the server's folder")
TASK_TYPE = Parameter("task_type", NAME, "Such as implementation, testing, code_review")
PREVIOUS = Parameter("previous_agent", NAME, "An agent to avoid")
START = Parameter("start", Flag(), "Run now, in the background", False)
WAIT = Parameter("wait", Flag(), "Run now, and wait for the result", False)
WAIT_TIMEOUT = Parameter("wait_timeout", Number(bounds.WAIT_SECONDS, whole=False), "Seconds", 600)
WAITS = Parameter("wait", Flag(), default=True)
AGENTS = Several(NAME, limits.TASKS_PER_CALL)
LIMIT = Parameter("limit", Number(100), default=20)

_TOOLS = (
    Tool(
        "trinity_dispatch",
        "Give a task to a named agent, such as codex or claude. It only queues unless start or wait is set.",
        Effect.RUNS_AGENTS,
        "tasks.dispatch_to",
        (
            TARGET,
            TASK,
            SOURCE,
            CWD,
            TASK_TYPE,
            Parameter("instance", NAME, "Names a conversation; reuse it to resume"),
            START,
            WAIT,
            WAIT_TIMEOUT,
        ),
    ),
    Tool(
        "trinity_dispatch_auto",
        "Like trinity_dispatch, but routing picks the agent.",
        Effect.RUNS_AGENTS,
        "tasks.dispatch_auto",
        (TASK, SOURCE, CWD, TASK_TYPE, PREVIOUS, START, WAIT, WAIT_TIMEOUT),
    ),
    Tool(
        "trinity_orchestrate",
        "Run a task through the gate: an agent works, another reviews the diff, the project's checks run. "
        "Trust only acceptance_status accepted.",
        Effect.RUNS_AGENTS,
        "gate.orchestrate",
        (
            TASK,
            SOURCE,
            CWD,
            TASK_TYPE,
            PREVIOUS,
            Parameter("pipeline", PATH, "A file of steps to run instead"),
            Parameter("reviewers", AGENTS, default=()),
            Parameter("best_of", AGENTS, "Each tries, in a worktree", ()),
            Parameter("fix_rounds", Number(limits.FIX_ROUNDS, zero=True), default=0),
            Parameter("worktree", Flag(), "Leave the checkout alone", False),
            WAITS,
            WAIT_TIMEOUT,
        ),
        then="gate.outcome",
    ),
    Tool(
        "trinity_review",
        "Have several agents review a change, by default the working tree. Gives one verdict and merged findings.",
        Effect.RUNS_AGENTS,
        "review.review",
        (
            Parameter("focus", Text(lines=True)),
            SOURCE,
            CWD,
            Parameter("staged", Flag(), default=False),
            Parameter("base", PATH, "Review the commits since this ref"),
            Parameter("head", PATH),
            Parameter("pr", Number(10**9)),
            Parameter("scope", PATH, "Only this path, if it is one"),
            Parameter("providers", AGENTS, "Default: all usable", ()),
            Parameter("preset", NAME),
            WAITS,
            WAIT_TIMEOUT,
        ),
        then="review.outcome",
    ),
    Tool("trinity_proof", "Get a task's evidence: diff, reviews, checks.", Effect.READS, "gate.proof", (TASK_ID,)),
    Tool(
        "trinity_status",
        "Get a task's state and result.",
        Effect.READS,
        "tasks.status",
        (TASK_ID, WAIT._replace(about="Wait until it ends"), WAIT_TIMEOUT),
    ),
    Tool(
        "trinity_latest",
        "Find the newest task that an agent dispatched, when its id is lost.",
        Effect.READS,
        "tasks.latest",
        (AGENT._replace(about="Its source_agent, usually mcp"), Parameter("include_reviews", Flag(), default=False)),
    ),
    Tool(
        "trinity_tasks",
        "List recent tasks, newest first.",
        Effect.READS,
        "tasks.recent",
        (Parameter("agent", NAME, "Only to or from this agent"), LIMIT),
    ),
    Tool("trinity_cancel", "Stop a task and all that it dispatched.", Effect.ENDS, "tasks.cancel", (TASK_ID,)),
    Tool(
        "trinity_worker",
        "Run an agent's oldest queued task, or task_id, and wait for the result.",
        Effect.RUNS_AGENTS,
        "workers.run_one",
        (AGENT, TASK_ID._replace(required=False), WAIT_TIMEOUT),
    ),
    Tool(
        "trinity_worker_daemon",
        "Control a background worker that runs an agent's queued tasks.",
        Effect.RUNS_AGENTS,
        "workers.control",
        (AGENT, Parameter("action", Choice(("start", "stop", "status")), required=True)),
    ),
    Tool(
        "trinity_doctor",
        "Check the bus, config and routes, and list the usable agents.",
        Effect.READS,
        "health.doctor",
        (
            Parameter("scan_root", PATH, "A folder to scan for secrets"),
            Parameter("runtime_root", PATH, "A runtime folder to check"),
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

MIME_TYPE = "application/json"
HEALTH, RECENT, ONE_TASK = "trinity://health", "trinity://tasks/recent", "trinity://tasks/"
RESOURCES = [
    {"uri": RECENT, "name": "recent_tasks", "description": "The 20 newest tasks", "mimeType": MIME_TYPE},
    {"uri": HEALTH, "name": "health", "description": "The report of trinity_doctor", "mimeType": MIME_TYPE},
]
TEMPLATES = [{"uriTemplate": ONE_TASK + "{task_id}", "name": "task", "description": "One task", "mimeType": MIME_TYPE}]
