"""The environment that an agent runs in."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase

from trinity.agents.provider import Provider

_DENYLIST = ("*_BASE_URL", "*_API_BASE", "*_API_HOST", "OTEL_*")
_SPARED = ("GIT_*", "LC_*")
_OURS = ("TRINITY_DISABLE_DISPATCH", "TRINITY_MCP_TOKEN")
# Set when we are called from a git hook. They would aim the agent's git at the hook's repository.
GIT_LOCATION = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
    "GIT_GRAFT_FILE",
    "GIT_SHALLOW_FILE",
    "GIT_NAMESPACE",
    "GIT_PREFIX",
)
# How the agent that called us marks its own children.
_HOST_MARKERS = (
    "CLAUDECODE",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_CODE_SSE_PORT",
    "CLAUDE_PROJECT_DIR",
    "CODEX_THREAD_ID",
    "GEMINI_CLI",
    "QWEN_CODE",
    "OPENCODE",
)


def _matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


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
    lost = {*denied(provider, inherited), *_OURS, *GIT_LOCATION, *_HOST_MARKERS}
    kept = {name: value for name, value in inherited.items() if name not in lost}
    return {**kept, **provider.env, "PWD": cwd}


def endpoint_hosts(provider: Provider, inherited: Mapping[str, str]) -> list[str]:
    """The hosts that variables send a known CLI to. The rest of a URL may hold a key."""
    env = build(provider, inherited, "")
    urls = (env[name] for name in (provider.cli.endpoints if provider.cli else ()) if env.get(name))
    return [url.split("://")[-1].split("/")[0].split("?")[0].rpartition("@")[2] for url in urls]
