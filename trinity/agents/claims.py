"""Which parts of a project's files would choose what runs, and so need the user's trust."""

from __future__ import annotations

import os

from trinity import jsonfile, limits, paths
from trinity.agents.clis.contract import Cli
from trinity.config import Config
from trinity.errors import ConfigError
from trinity.trust import Claim

_CONFIG = ".claude/trinity.json"
_PROVIDER_KEYS = ("cli", "env", "keep_env", "access", "resume_arg")


def of_provider(config: Config, name: str) -> list[Claim]:
    """What the project's entry for a provider decides, unless the user's own file says the same."""
    local, user = (
        {key: entry.get(key).value for key in _PROVIDER_KEYS if entry.get(key).given}
        for entry in (file.get("providers").get(name) for file in (config.local, config.user))
    )
    return [Claim(_CONFIG, f"providers.{name}", local)] if local and local != user else []


def of_defaults(config: Config) -> list[Claim]:
    """A project's default access. A `null` counts too: it would lift the user's own default."""
    local = dict(config.local.get("defaults").items()).get("access")
    same = local is None or local.value == config.user.get("defaults").get("access").value
    return [] if local is None or same else [Claim(_CONFIG, "defaults.access", local.value)]


def of_cli(project: str, cli: Cli) -> list[Claim]:
    """Hooks, servers and permissions in the project, which a CLI obeys unasked when it runs headless."""
    import glob

    if project == paths.home():
        return []
    claims = []
    for pattern, keys in cli.project_files.items():
        for path in sorted(filter(os.path.isfile, glob.glob(os.path.join(glob.escape(project), pattern)))):
            name = os.path.relpath(path, project)
            claims += _of_file(name, path, keys)
    return claims


def _of_file(name: str, path: str, keys: tuple[str, ...]) -> list[Claim]:
    if keys:
        try:
            settings = jsonfile.load(path)
            return [Claim(name, key, settings[key]) for key in keys if settings.get(key)]
        except ConfigError:
            pass  # The CLI may read what we cannot, such as comments. Then the whole file counts.
    with open(path, encoding="utf-8", errors="backslashreplace") as file:
        return [Claim(name, "", file.read(limits.INPUT_BYTES))]
