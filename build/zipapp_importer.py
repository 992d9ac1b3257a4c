"""Running from the zipapp itself, where it cannot be unpacked.

Python cannot import from the inner archive that holds the packages. So this file is stored as site-packages/trinity.py,
where every one of Trinity's processes looks first. It adds an importer that can, and gives way to the real package.
"""

from __future__ import annotations

import importlib
import io
import os
import sys
import zipfile
from importlib.abc import MetaPathFinder, SourceLoader
from importlib.machinery import ModuleSpec
from importlib.metadata import DistributionFinder, PathDistribution
from importlib.util import spec_from_loader


class InnerArchive(MetaPathFinder, SourceLoader):  # type: ignore[misc]
    def __init__(self, archive: str) -> None:
        self._prefix = archive + os.sep
        with zipfile.ZipFile(archive) as outer:
            self._packages = zipfile.ZipFile(io.BytesIO(outer.read("packages.zip")))
        self._files: dict[str, str] = {}  # by the name of their module
        for member in self._packages.namelist():
            if member.endswith(".py"):
                path = member.removeprefix("site-packages/").removesuffix(".py").removesuffix("/__init__")
                self._files[path.replace("/", ".")] = self._prefix + member
        self._parents = {name.rpartition(".")[0] for name in self._files}

    def find_spec(self, fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if fullname in self._files:
            return spec_from_loader(fullname, self)
        # A package with no __init__.py, such as ruamel.
        return ModuleSpec(fullname, None, is_package=True) if fullname in self._parents else None

    def find_distributions(self, context: DistributionFinder.Context) -> list[PathDistribution]:
        """pg8000 and scramp read their own versions when they are imported."""
        entries = zipfile.Path(self._packages, "site-packages/").iterdir()
        found = (each for each in entries if each.name.startswith(f"{context.name}-"))
        return [PathDistribution(each) for each in found]  # type: ignore[arg-type]

    def get_filename(self, fullname: str) -> str:
        return self._files[fullname]

    def get_data(self, path: str) -> bytes:
        return self._packages.read(path.removeprefix(self._prefix))


sys.meta_path.insert(0, InnerArchive(os.path.dirname(os.path.dirname(__file__))))
del sys.modules[__name__]
importlib.import_module(__name__)
