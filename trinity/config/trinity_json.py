"""trinity.json: the user's file, overlaid by the project's, from the repository's top down."""

from __future__ import annotations

import fcntl
import os
from collections.abc import Iterator, Mapping
from enum import Enum
from functools import reduce

from trinity import limits
from trinity.config import jsonfile, paths, project
from trinity.config.project import Project
from trinity.config.settings import Setting
from trinity.hints import NamedTuple
from trinity.model import Access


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
    project: Project
    user: Setting  # the whole of the user's file
    files: Mapping[str, Setting]  # the whole of each of the project's files, by its folder, the nearest last
    presets: Mapping[str, Preset]
    aliases: Mapping[str, str]
    deadlines: Mapping[TaskType, Deadline]  # those that are set
    max_parallel: int
    access: Access | None
    quota_cooldown: float

    @property
    def local(self) -> Setting:
        """The nearest of the project's files."""
        return next(reversed([*self.files.values()]), Setting(paths.config_file(self.project.top), "", None))

    def only(self, folder: str) -> Config:
        """This config with only one of the project's files, to ask what that file decides."""
        return self._replace(files={folder: self.files[folder]})

    def setting(self, *keys: str) -> tuple[Setting, bool]:
        """A value that only some commands read, and whether it is the project's rather than the user's."""
        user, folder = reduce(Setting.get, keys, self.user), self._folder_that_sets(keys)
        local = reduce(Setting.get, keys, self.files[folder]) if folder else user
        return (local, True) if local.value != user.value else (user, False)

    def folder_of(self, *keys: str) -> str:
        """Where a command that this setting names is to run: beside its file, or for the user's, where the work is."""
        folder = self._folder_that_sets(keys)
        return self.project.in_this_checkout(folder) if folder else self.project.folder

    def _folder_that_sets(self, keys: tuple[str, ...]) -> str | None:
        folders = [folder for folder, file in self.files.items() if reduce(Setting.get, keys, file).given]
        return folders[-1] if folders else None


def load(folder: str) -> Config:
    """The config for work in `folder`."""
    found, user = project.find(folder), of_user()
    # The file in the home folder is the user's, even if that folder is a project.
    users = os.path.realpath(user.file)
    others = (each for each in found.folders if os.path.realpath(paths.config_file(each)) != users)
    read = {each: _read(paths.config_file(each)) for each in others}
    files = {each: file for each, file in read.items() if any(key != "sessions" for key, _ in file.items())}

    def merged(section: str) -> dict[str, Setting]:
        entries = {name: entry for file in (user, *files.values()) for name, entry in file.get(section).items()}
        return {name: entry for name, entry in entries.items() if entry.given}

    defaults = merged("defaults")
    absent = Setting(user.file, "", None)
    cooldown = defaults.get("quota_cooldown", absent._replace(value=QUOTA_COOLDOWN))
    return Config(
        project=found,
        user=user,
        files=files,
        presets={name: _preset(entry) for name, entry in merged("presets").items()},
        aliases={name: entry.text() for name, entry in merged("preset_aliases").items()},
        deadlines=dict(_deadlines(defaults.get("timeout", absent))),
        max_parallel=_count(defaults["max_parallel"]) if "max_parallel" in defaults else MAX_PARALLEL,
        access=defaults.get("access", absent).choice(Access),
        quota_cooldown=cooldown.number("a number of seconds, up to 30 days", 0, limits.TIMEOUT_SECONDS),
    )


def of_user() -> Setting:
    return _read(paths.config_file(paths.home()))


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
