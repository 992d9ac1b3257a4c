"""The environment that an agent runs in."""

from __future__ import annotations

import re
from collections.abc import Mapping
from fnmatch import translate
from functools import cache

from trinity.agents.provider import Provider
from trinity.git.variables import GIT_LOCATION

_DENYLIST = ("*_BASE_URL", "*_API_BASE", "*_API_HOST", "OTEL_*")
_SPARED = ("GIT_*", "LC_*")
_OURS = ("TRINITY_DISABLE_DISPATCH", "TRINITY_MCP_TOKEN")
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


@cache
def _any_of(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns)) or "(?!)")


def _matches(name: str, patterns: tuple[str, ...]) -> bool:
    return bool(_any_of(patterns).match(name))


def denied(provider: Provider, inherited: Mapping[str, str]) -> list[str]:
    """The inherited variables that this provider does not get, besides those that no child gets."""
    spared = (*_SPARED, *(provider.cli.endpoints if provider.cli else ()))
    return sorted(
        name
        for name in inherited
        if (_matches(name, provider.drop_env) or (_matches(name, _DENYLIST) and not _matches(name, spared)))
        and not _matches(name, provider.keep_env)
    )


def build(provider: Provider, inherited: Mapping[str, str], cwd: str) -> dict[str, str]:
    lost = {*denied(provider, inherited), *_OURS, *GIT_LOCATION}
    lost.update(name for name in inherited if _matches(name, _HOST_MARKERS))
    kept = {name: value for name, value in inherited.items() if name not in lost}
    return {**kept, **provider.env, "PWD": cwd}


def endpoint_hosts(provider: Provider, inherited: Mapping[str, str]) -> list[str]:
    """The hosts that variables send a known CLI to. The rest of a URL may hold a key."""
    env = build(provider, inherited, "")
    urls = (env[name] for name in (provider.cli.endpoints if provider.cli else ()) if env.get(name))
    return [url.split("://")[-1].split("/")[0].split("?")[0].rpartition("@")[2] for url in urls]
