"""Recognising a known CLI inside a `cli` string."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from importlib import import_module

from trinity.hints import TYPE_CHECKING

if TYPE_CHECKING:
    from trinity.agents.clis.contract import Cli

NAMES = ("claude", "codex", "gemini", "qwen", "opencode", "copilot", "droid")
_PACKAGES = {
    "@anthropic-ai/claude-code": "claude",
    "@openai/codex": "codex",
    "@google/gemini-cli": "gemini",
    "@qwen-code/qwen-code": "qwen",
    "opencode-ai": "opencode",
    "@opencode/cli": "opencode",
    "@github/copilot": "copilot",
}
# Programs that run the rest of their command line. After any other, "claude" is only an argument.
_LAUNCHERS = ("env", "nice", "nohup", "timeout", "caffeinate", "npx", "bunx", "pnpx", "pnpm")


def load(name: str) -> Cli:
    """A dispatch loads only the module of the CLI that it runs."""
    cli: Cli = import_module(f"trinity.agents.clis.{name}").CLI
    return cli


def wrapper(executable: str) -> str | None:
    """The name of one of the trinity skill's scripts that set a few variables and then become claude."""
    found = re.search(r"/trinity/bin/(deepseek|openrouter|claude-code)$", executable)
    return found[1] if found else None


def _programs(argv: Sequence[str]) -> Sequence[str]:
    return argv if os.path.basename(argv[0]) in _LAUNCHERS else argv[:1]


def always_full(argv: Sequence[str]) -> bool:
    """Whether `argv` runs hermes in a mode that switches off every approval. It has no flag for less."""
    is_hermes = any(os.path.basename(word) == "hermes" for word in _programs(argv))
    return is_hermes and any(re.match(r"-z|--(oneshot|yolo)\b", word) for word in argv)


def recognise(argv: Sequence[str]) -> tuple[Cli | None, int]:
    """The known CLI that `argv` runs, if any, and the position at which its own arguments start."""
    for position, word in enumerate(_programs(argv)):
        name = _PACKAGES.get(re.sub(r"(?<=.)@[^/]*$", "", word), os.path.basename(word))
        if wrapper(word):
            name = "claude"
        if name in NAMES and "=" not in word:
            return load(name), position + 1
    return None, len(argv)
