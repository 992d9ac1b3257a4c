"""From a provider and a turn to the command that runs it, and the environment that it runs in."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from fnmatch import translate
from functools import cache

from trinity import limits
from trinity.agents import allowing, known
from trinity.agents.clis.contract import PLAIN_ID, Command, Turn
from trinity.agents.provider import Provider, Style
from trinity.errors import TrinityError
from trinity.git.run import GIT_LOCATION
from trinity.model import Access, Task

PROMPT_FILE = "prompt.md"
_DENYLIST = ("*_BASE_URL", "*_API_BASE", "*_API_HOST", "OTEL_*")
_SPARED = ("GIT_*", "LC_*")
_OURS = ("TRINITY_DISABLE_DISPATCH", "TRINITY_MCP_TOKEN", allowing.VARIABLE)
# How the agent that called us marks its own children.
_HOST_MARKERS = (
    "AI_AGENT",
    "CLAUDECODE",
    "CLAUDE_CODE_CHILD_*",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_EXECPATH",
    "CLAUDE_CODE_MESSAGING_*",
    "CLAUDE_CODE_SESSION_ATTENDED",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_CODE_SSE_PORT",
    "CLAUDE_CODE_STARTER_*",
    "CLAUDE_EFFORT",
    "CLAUDE_PID",
    "CLAUDE_PROJECT_DIR",
    "CODEX_CI",
    "CODEX_SESSION_ID",
    "CODEX_THREAD_ID",
    "CODEX_TOOL_CALL_ID",
    "COPILOT_AGENT_SESSION_ID",
    "COPILOT_CLI",
    "COPILOT_CLI_BINARY_VERSION",
    "COPILOT_CLI_RESOLVED_DIST_DIR",
    "COPILOT_LOADER_PID",
    "GEMINI_CLI",
    "GEMINI_CLI_IN_SHELL",
    "GEMINI_CLI_NO_RELAUNCH",
    "GEMINI_CLI_TRUST_WORKSPACE",
    "QWEN_CODE",
    "QWEN_CODE_AGENT_ID",
    "QWEN_CODE_CLI",
    "QWEN_CODE_LAUNCHER_PID",
    "QWEN_CODE_MANAGED_NPM_*",
    "QWEN_CODE_MODEL",
    "QWEN_CODE_MODEL_IDENTITY",
    "QWEN_CODE_NO_RELAUNCH",
    "QWEN_CODE_PRIVATE_*",
    "QWEN_CODE_PROJECT_DIR",
    "QWEN_CODE_PROMPT_ID",
    "QWEN_CODE_SESSION_ID",
    "QWEN_CODE_STARTUP_VERSION",
    "OPENCODE",
    "OPENCODE_PID",
    "OPENCODE_SESSION_ID",
)


def can_resume(provider: Provider) -> bool:
    return provider.resumes and bool(provider.events or provider.resume_args)


def well_formed(provider: Provider, session_id: str) -> bool:
    return bool(re.fullmatch(provider.events.session_pattern if provider.events else PLAIN_ID, session_id))


def under_terms(provider: Provider, task: Task, turn: Turn) -> Turn:
    """`turn`, with the task's model, effort and allowed commands. A worker's task is first checked here."""
    terms = task.terms
    if refusal := provider.cannot_honour(terms):
        raise TrinityError(refusal)
    return turn._replace(
        allow=terms.allow if turn.access is Access.EDIT else (), model=terms.model, effort=terms.effort
    )


def command(provider: Provider, task: Task, turn: Turn) -> Command:
    turn = under_terms(provider, task, turn)
    built = _command(provider, task, turn)
    return built._replace(env={**built.env, allowing.VARIABLE: "\n".join(turn.allow)}) if turn.allow else built


def _command(provider: Provider, task: Task, turn: Turn) -> Command:
    if provider.style is Style.MOCK:
        return Command((*provider.argv, provider.name, task.id, task.task_type or ""), stdin=turn.prompt)
    if provider.style is Style.FIXED:
        return Command(provider.argv)
    if provider.style is Style.ACP:
        return known.load("acp").command(provider.argv, turn)
    if provider.style is Style.TEMPLATE:
        return _filled(provider.argv, task, turn)
    cli, start = known.recognise(provider.argv)
    if cli:
        own = cli.command(provider.argv[start:], turn)
        return own._replace(args=provider.argv[:start] + own.args)
    resume = (*provider.resume_args, turn.session_id) if turn.session_id else ()
    argument, files = _as_argument(turn)
    return Command((*provider.argv, *resume, _no_option(argument)), files=files)


def _filled(template: tuple[str, ...], task: Task, turn: Turn) -> Command:
    in_argv = any("{prompt}" in word for word in template)
    prompt, files = _as_argument(turn) if in_argv else ("", {})
    values = {"prompt": prompt, "cwd": turn.cwd, "task_id": task.id, "task_type": task.task_type or ""}
    values.update(model=turn.model or "{model}", effort=turn.effort or "{effort}")
    args: list[str] = []
    for word in template:
        # In one pass, so that braces in the prompt stay as they are.
        filled = re.sub(r"\{(prompt|cwd|task_id|task_type|model|effort)\}", lambda found: values[found[1]], word)
        args.append(_no_option(filled) if word.startswith("{") and "--" not in args else filled)
    return Command(tuple(args), stdin="" if in_argv else turn.prompt, files=files)


def _as_argument(turn: Turn) -> tuple[str, dict[str, str]]:
    """The prompt if it fits in an argument, else a pointer to it and the file that it points to."""
    if "\0" in turn.prompt or len(turn.prompt.encode()) > limits.ARGUMENT_BYTES:
        path = os.path.join(turn.folder, PROMPT_FILE)
        pointer = f"Your task is in a file. Read all of it, then do what it says.\nPrompt file: {path}"
        return pointer, {PROMPT_FILE: turn.prompt}
    return turn.prompt, {}


def _no_option(text: str) -> str:
    return "\n" + text if text.startswith("-") else text


@cache
def _any_of(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns)) or "(?!)")


def _matches(name: str, patterns: tuple[str, ...]) -> bool:
    return bool(_any_of(patterns).match(name))


def _endpoints(provider: Provider) -> tuple[str, ...]:
    cli = provider.known_program if provider.style is Style.ACP else provider.cli
    return cli.endpoints if cli else ()


def denied_variables(provider: Provider, inherited: Mapping[str, str]) -> list[str]:
    """The inherited variables that this provider does not get, besides those that no child gets."""
    spared = (*_SPARED, *_endpoints(provider))
    return sorted(
        name
        for name in inherited
        if (_matches(name, provider.drop_env) or (_matches(name, _DENYLIST) and not _matches(name, spared)))
        and not _matches(name, provider.keep_env)
    )


def environment(provider: Provider, inherited: Mapping[str, str], cwd: str) -> dict[str, str]:
    lost = {*denied_variables(provider, inherited), *_OURS, *GIT_LOCATION}
    lost.update(name for name in inherited if _matches(name, _HOST_MARKERS))
    kept = {name: value for name, value in inherited.items() if name not in lost}
    return {**kept, **provider.env, "PWD": cwd}


def endpoint_hosts(provider: Provider, inherited: Mapping[str, str]) -> list[str]:
    """The hosts that variables send a known CLI to. The rest of a URL may hold a key."""
    env = environment(provider, inherited, "")
    urls = (env[name] for name in _endpoints(provider) if env.get(name))
    return [url.split("://")[-1].split("/")[0].split("?")[0].rpartition("@")[2] for url in urls]
