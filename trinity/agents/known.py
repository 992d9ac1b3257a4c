"""Recognising a known CLI inside a `cli` string."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from trinity.agents.clis import claude, codex, droid, gemini, opencode, qwen
from trinity.agents.clis.contract import Cli

CLIS = {module.CLI.name: module.CLI for module in (claude, codex, gemini, qwen, opencode, droid)}

_PACKAGES = {
    "@anthropic-ai/claude-code": "claude",
    "@openai/codex": "codex",
    "@google/gemini-cli": "gemini",
    "@qwen-code/qwen-code": "qwen",
    "opencode-ai": "opencode",
}
# Programs that run the rest of their command line. After any other, "claude" is only an argument.
_LAUNCHERS = ("env", "nice", "nohup", "timeout", "caffeinate", "npx", "bunx", "pnpx", "pnpm")


def wrapper(executable: str) -> str | None:
    """The name of one of the trinity skill's scripts that set a few variables and then become claude."""
    found = re.search(r"/trinity/bin/(deepseek|openrouter|claude-code)$", executable)
    return found[1] if found else None


def recognise(argv: Sequence[str]) -> tuple[Cli | None, int]:
    """The known CLI that `argv` runs, if any, and the position at which its own arguments start."""
    candidates = argv if os.path.basename(argv[0]) in _LAUNCHERS else argv[:1]
    for position, word in enumerate(candidates):
        name = _PACKAGES.get(re.sub(r"(?<=.)@[^/]*$", "", word), os.path.basename(word))
        if wrapper(word):
            name = "claude"
        if name in CLIS and "=" not in word:
            return CLIS[name], position + 1
    return None, len(argv)
