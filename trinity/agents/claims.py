"""Which parts of a project's files would choose what runs, and so need the user's trust."""

from __future__ import annotations

from trinity.agents.clis import project_files
from trinity.config.trinity_json import Config
from trinity.config.trust import Claim
from trinity.hints import TYPE_CHECKING

if TYPE_CHECKING:
    from trinity.agents.clis.contract import Cli

ALLOW_SETTINGS = (("allow",), ("defaults", "allow"))
GUARDED_SETTINGS = (("verify",), ("worktree", "setup"), ("review", "output_dir"), *ALLOW_SETTINGS)
_PROVIDER_KEYS = (
    "cli",
    "env",
    "keep_env",
    "access",
    "resume_arg",
    "protocol",
    "allow",
    "model",
    "effort",
    "review_model",
)


def of_provider(config: Config, name: str) -> list[Claim]:
    """What the project's entry for a provider decides, unless the user's own file says the same."""
    local, user = (
        {key: entry.get(key).value for key in _PROVIDER_KEYS if entry.get(key).given}
        for entry in (file.get("providers").get(name) for file in (config.local, config.user))
    )
    return [Claim(config.local.file, f"providers.{name}", local)] if local and local != user else []


def of_defaults(config: Config) -> list[Claim]:
    """A project's default access. A `null` counts too: it would lift the user's own default."""
    local = dict(config.local.get("defaults").items()).get("access")
    same = local is None or local.value == config.user.get("defaults").get("access").value
    return [] if local is None or same else [Claim(config.local.file, "defaults.access", local.value)]


def of_setting(config: Config, *keys: str) -> list[Claim]:
    setting, is_local = config.setting(*keys)
    return [Claim(setting.file, setting.key, setting.value)] if is_local else []


def of_cli(project: str, cli: Cli) -> list[Claim]:
    """Hooks, servers and permissions in the project, which a CLI obeys unasked when it runs headless."""
    found = [Claim(*each) for each in project_files.obeyed(project, cli.project_files)]
    if if_committed := [Claim(*each) for each in project_files.obeyed(project, cli.committed_files)]:
        from trinity.git.ignoring import may_be_tracked  # slow to load, and few projects have such a file

        found += [claim for claim in if_committed if may_be_tracked(claim.file) and claim not in found]
    return found
