"""Finding Python's virtual environments, and seeing to it that Python imports a copy of the project."""

from __future__ import annotations

import glob
import json
import os
import re
import shutil
import subprocess
from collections.abc import Collection, Mapping
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from trinity.config import paths
from trinity.git import ignoring
from trinity.patterns import lazy

PROJECT_FILE = lazy(r"pyproject\.toml|setup\.(py|cfg)|requirements.*\.txt|Pipfile")
NAMES = (".venv", "venv")
_PROBE_SECONDS = 20
# Python runs this as `sitecustomize`, after an editable install has added its paths. It is for the interpreters
# that are not copied: the system's, conda's, and any that a check names by its full path.
_REDIRECT = """\
# Written by Trinity, so that an editable install of the checkout imports this copy instead.
import os
import sys

SOURCE = {source!a}
FOLDER = {folder!a}


def within(path, folder):
    return (path + "/").startswith(os.path.realpath(folder) + "/")


def moved(path):
    real = os.path.realpath(path)
    inner = [each for each in (FOLDER, sys.base_prefix) if not within(SOURCE, each)]
    if not within(real, SOURCE) or "/site-packages/" in real + "/" or any(within(real, each) for each in inner):
        return path
    return FOLDER + real[len(SOURCE) :]


here = os.path.dirname(__file__)
given = os.environ.get("PYTHONPATH", "").split(":")
sys.path[:] = [moved(each) if os.path.isabs(each) and each not in given else each for each in sys.path]
for name, module in list(sys.modules.items()):
    if name.startswith("__editable__"):
        table = getattr(module, "MAPPING", dict())
        table.update((key, moved(table[key])) for key in table)
        for places in getattr(module, "NAMESPACES", dict()).values():
            places[:] = map(moved, places)
    elif name == "editables.redirector":
        table = module.RedirectingFinder._redirections
        table.update((key, moved(table[key])) for key in table)

# The sitecustomize that this one hides still runs.
sys.path[:] = [each for each in sys.path if each != here]
ours = sys.modules.pop(__name__)
try:
    __import__(__name__)
except ImportError:
    sys.modules[__name__] = ours
"""
# Prints each place that Python would import from. It imports none of the modules that it is asked about.
# A large project has many, and Python would look in every folder for each. So a name that no folder lists is put only
# to the other finders, such as those of editable installs.
_PROBE = """\
import sys
sys.path[:] = filter(None, sys.path)
import importlib.machinery, importlib.util, json, os
places = [each for each in sys.path if each not in os.environ.get("PYTHONPATH", "").split(":")]
importlib.util.find_spec("-")  # which gives each place its finder
whole, others, listed = sys.path, [], set()
for each in whole:
    if type(sys.path_importer_cache.get(each)) is importlib.machinery.FileFinder and os.access(each, os.R_OK):
        listed.update(name.partition(".")[0].lower() for name in os.listdir(each))
    else:
        others.append(each)
for name in json.load(sys.stdin):
    sys.path = whole if name.lower() in listed else others
    try:
        spec = importlib.util.find_spec(name)
        places += spec.submodule_search_locations or [spec.origin]
    except Exception:
        pass
print("\\n" + json.dumps([sys.base_prefix, list(filter(None, places))]))
"""


def is_venv(path: str) -> bool:
    return os.path.isfile(os.path.join(path, "pyvenv.cfg"))


def is_usable(path: str) -> bool:
    """One that came with a clone is not, since its programs would be run in place of the user's."""
    return is_venv(path) and not ignoring.may_be_tracked(os.path.join(path, "pyvenv.cfg"))


def active(env: Mapping[str, str]) -> str | None:
    named = env.get("VIRTUAL_ENV", "")
    return os.path.normpath(named) if os.path.isabs(named) and is_venv(named) else None


def is_any_active(env: Mapping[str, str]) -> bool:
    """conda's base environment does not count, as it is active in every shell."""
    return bool(active(env)) or env.get("CONDA_DEFAULT_ENV", "base") != "base"


def redirect(source: str, folder: str) -> str:
    return _REDIRECT.format(source=source, folder=folder)


def installed_copies(venv: str, projects: Collection[str]) -> list[str]:
    """The folders in `projects` from which pure Python was installed into `venv` as a copy, and not editable."""
    found = []
    for file in glob.glob(f"{glob.escape(venv)}/lib/*/site-packages/*.dist-info/direct_url.json"):
        with suppress(OSError, ValueError, KeyError), open(file, "rb") as opened:
            origin = json.load(opened)
            path = unquote(urlsplit(origin["url"]).path)
            if not origin["dir_info"].get("editable") and any(paths.within(path, each) for each in projects):
                with open(os.path.join(os.path.dirname(file), "WHEEL"), "rb") as wheel:
                    found += [path] if b"Root-Is-Purelib: true" in wheel.read() else []
    return found


def imported_from(source: str, folder: str, tracked: Collection[str], env: Mapping[str, str]) -> str | None:
    """A place in `source` from which the Python of `env` imports, by its own account."""
    modules = {found[1] for name in tracked if (found := re.search(r"(\w+)(/__init__)?\.py$", name))}
    programs = (shutil.which(name, path=env.get("PATH")) for name in ("python3", "python"))
    for program in {os.path.dirname(each): each for each in programs if each}.values():
        with suppress(OSError, ValueError, IndexError, subprocess.SubprocessError):
            said = subprocess.run(
                [program, "-B", "-c", _PROBE],
                input=json.dumps(sorted(modules)).encode(),
                cwd=folder,
                env=env,
                capture_output=True,
                timeout=_PROBE_SECONDS,
            )
            prefix, places = json.loads(said.stdout.splitlines()[-1])
            others = [each for each in map(os.path.realpath, (folder, prefix)) if not paths.within(source, each)]
            for place in (os.path.realpath(os.path.join(folder, each)) for each in places):
                is_installed = "/site-packages/" in f"{place}/" or any(paths.within(place, each) for each in others)
                if paths.within(place, source) and not is_installed:
                    return place
    return None
