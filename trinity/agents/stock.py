"""The providers that need no config."""

from __future__ import annotations

import os
import stat

from trinity.agents.provider import Obstacle, ObstacleKind, Provider, Source, Style, Traits
from trinity.config import jsonfile, paths
from trinity.hints import NamedTuple
from trinity.model import identity

MOCK = "mock"
COMMANDS = {
    "claude": "claude -p",
    "codex": "codex exec",
    "gemini": "gemini",
    "qwen": "qwen",
    "opencode": "opencode run",
    "copilot": "copilot",
    "droid": "droid exec",
    "glm": "droid exec --auto medium --model custom:GLM-5.2",
    "minimax": "droid exec --auto medium --model custom:MiniMax-M3",
    "hermes": "hermes -z",
}


class Gateway(NamedTuple):
    """Another vendor's model, reached through claude."""

    url: str
    model: str
    small_model: str  # for subagents and side requests

    @property
    def aliases(self) -> dict[str, str]:
        """Without these claude asks for its own models, which the vendor serves at a higher price."""
        large = ("ANTHROPIC_DEFAULT_OPUS_MODEL", "ANTHROPIC_DEFAULT_SONNET_MODEL", "ANTHROPIC_DEFAULT_FABLE_MODEL")
        small = ("ANTHROPIC_DEFAULT_HAIKU_MODEL", "CLAUDE_CODE_SUBAGENT_MODEL")
        return {**dict.fromkeys(large, self.model), **dict.fromkeys(small, self.small_model)}


GATEWAYS = {
    "deepseek": Gateway("https://api.deepseek.com/anthropic", "deepseek-flash[1m]", "deepseek-flash"),
    # Free models come and go, so this names OpenRouter's own choice among them.
    "openrouter": Gateway("https://openrouter.ai/api", "openrouter/free", "openrouter/free"),
}
NAMES = (*COMMANDS, *GATEWAYS, MOCK)
_BUILDER = ("architecture_design", "code_edit", "documentation", "project_audit", "test_run")
TRAITS = {
    "codex": Traits(("primary_engineer",), _BUILDER, 80),
    "claude": Traits(("reviewer",), ("code_review", "risk_check", "source_scan"), 70),
    "hermes": Traits(("orchestrator", "acceptance"), ("acceptance", "orchestration", "verification"), 60),
    # Usable whenever droid is installed, but they work only once droid has been given these models.
    "glm": Traits(priority=-10),
    "minimax": Traits(priority=-10),
}


def provider(name: str) -> Provider | None:
    if name == MOCK:
        return mock(name, Source.STOCK)
    if name in GATEWAYS:
        return _through_claude(name)
    command = COMMANDS.get(identity(name))
    return Provider(name, Source.STOCK, command, tuple(command.split())) if command else None


def mock(name: str, source: Source) -> Provider:
    argv = tuple(paths.own_process("trinity.agents.mock"))
    return Provider(name, source, "(built-in mock)", argv, Style.MOCK)


def _through_claude(name: str) -> Provider:
    gateway = GATEWAYS[name]
    base = Provider(name, Source.STOCK, f"claude -p ({gateway.model})", ("claude", "-p"), other_vendor=True)
    key = gateway_key(name)
    if isinstance(key, Obstacle):
        return base._replace(obstacle=key)
    env = {
        "CLAUDE_CONFIG_DIR": os.path.expanduser(f"~/.claude-{name}"),
        "ANTHROPIC_BASE_URL": gateway.url,
        "ANTHROPIC_AUTH_TOKEN": key,
        "ANTHROPIC_API_KEY": "",  # claude would take it for a key of Anthropic's
        "ANTHROPIC_MODEL": gateway.model,
        **gateway.aliases,
        "API_TIMEOUT_MS": "600000",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    # The user's own Anthropic credentials and routing must not follow claude to another vendor.
    return base._replace(env=env, drop_env=("ANTHROPIC_*", "CLAUDE_CODE_OAUTH_*", "CLAUDE_CODE_USE_*"))


def gateway_key(name: str) -> str | Obstacle:
    variable, shown = f"{name.upper()}_API_KEY", f"~/.secrets/{name}_api_key"
    if os.environ.get(variable):
        return os.environ[variable]
    path = os.path.expanduser(shown)
    key = (jsonfile.read_text(path) or "").strip()
    if not key:
        return Obstacle(ObstacleKind.KEY, f"missing key. Set {variable}, or put it in {shown}.")
    if stat.S_IMODE(os.stat(path).st_mode) & 0o077:
        return Obstacle(ObstacleKind.KEY, f"others can read its key. Run `chmod 600 {shown}`.")
    return key
