"""trinity.json: the user's file, overlaid by the project's."""

from __future__ import annotations

import fcntl
import os
from collections.abc import Iterator, Mapping
from enum import Enum
from functools import reduce

from trinity import jsonfile, limits, paths
from trinity.model import Access
from trinity.records import NamedTuple
from trinity.settings import Setting


class TaskType(str, Enum):
    TDD = "tdd"
    REVIEW = "review"
    PRP = "prp"
    GENERAL = "general"


class Deadline(NamedTuple):
    """Seconds after which a run is called slow, and after which it is ended."""

    warn_at: float
    max_at: float

    def until(self, max_at: float) -> Deadline:
        """Another deadline, with the warning at the same share of it."""
        return Deadline(self.warn_at * max_at / self.max_at, max_at)


DEADLINES = {
    TaskType.TDD: Deadline(600, 900),
    TaskType.REVIEW: Deadline(360, 600),
    TaskType.PRP: Deadline(300, 480),
    TaskType.GENERAL: Deadline(600, 1200),
}
MAX_PARALLEL = 8
QUOTA_COOLDOWN = 900


class Preset(NamedTuple):
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    task_type: TaskType | None = None


class Config(NamedTuple):
    project: str
    user: Setting  # the whole of the user's file
    local: Setting  # the whole of the project's file
    presets: Mapping[str, Preset]
    aliases: Mapping[str, str]
    deadlines: Mapping[TaskType, Deadline]  # those that are set
    max_parallel: int
    access: Access | None
    quota_cooldown: float

    def setting(self, *keys: str) -> tuple[Setting, bool]:
        """A value that only some commands read, and whether it is the project's rather than the user's."""
        user, local = (reduce(Setting.get, keys, file) for file in (self.user, self.local))
        return (local, True) if local.given and local.value != user.value else (user, False)


def load(project: str) -> Config:
    user = _read(paths.config_file(paths.home()))
    local_file = paths.config_file(project)
    # In the home folder the two are one file, and it is the user's.
    same = os.path.realpath(local_file) == os.path.realpath(user.file)
    local = Setting(local_file, "", None) if same else _read(local_file)

    def merged(section: str) -> dict[str, Setting]:
        entries = {**dict(user.get(section).items()), **dict(local.get(section).items())}
        return {name: entry for name, entry in entries.items() if entry.given}

    defaults = merged("defaults")
    absent = Setting(user.file, "", None)
    cooldown = defaults.get("quota_cooldown", absent._replace(value=QUOTA_COOLDOWN))
    return Config(
        project=project,
        user=user,
        local=local,
        presets={name: _preset(entry) for name, entry in merged("presets").items()},
        aliases={name: entry.text() for name, entry in merged("preset_aliases").items()},
        deadlines=dict(_deadlines(defaults.get("timeout", absent))),
        max_parallel=_count(defaults["max_parallel"]) if "max_parallel" in defaults else MAX_PARALLEL,
        access=defaults.get("access", absent).choice(Access),
        quota_cooldown=cooldown.number("a number of seconds, up to 30 days", 0, limits.TIMEOUT_SECONDS),
    )


def _read(path: str) -> Setting:
    with jsonfile.flocked(path, fcntl.LOCK_SH):
        return Setting(path, "", jsonfile.load(path))


def _count(entry: Setting) -> int:
    what = "a whole number from 1 to 1000"
    count = entry.number(what, 1, 1000)
    if not count.is_integer():
        raise entry.expected(what)
    return int(count)


def _preset(entry: Setting) -> Preset:
    required = tuple(dict.fromkeys(entry.get("providers").texts()))
    if not required:
        raise entry.get("providers").expected("a list of at least one provider")
    optional = dict.fromkeys(entry.get("optional_providers").texts())
    return Preset(
        required=required,
        optional=tuple(name for name in optional if name not in required),
        task_type=entry.get("task_type").choice(TaskType),
    )


def _deadlines(timeouts: Setting) -> Iterator[tuple[TaskType, Deadline]]:
    """`timeout` is seconds for every type, or has for each type seconds or `{warn_at, max_at}`."""
    for kind, table in DEADLINES.items():
        entry = timeouts.get(kind.value) if isinstance(timeouts.value, dict) else timeouts
        if isinstance(entry.value, dict):
            deadline = table.until(entry.get("max_at").seconds() or table.max_at)
            yield kind, Deadline(entry.get("warn_at").seconds() or deadline.warn_at, deadline.max_at)
        elif seconds := entry.seconds():
            yield kind, table.until(seconds)


def pass_threshold(config: Config) -> float:
    """The score under which a review's PASS counts as FIX."""
    setting = config.setting("review", "pass_threshold")[0]
    return setting.number("a score from 0 to 10", 0, 10) if setting.given else limits.PASS_THRESHOLD
