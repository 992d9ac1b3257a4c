"""The zipapp's first run: unpack it with shiv's bootstrap, and compile it for this Python."""

from __future__ import annotations

import compileall
import os
import zipfile
from pathlib import Path


def unpack(archive: str, folder: str, ready: str) -> str:
    """The folder that holds site-packages. Where nothing can be written, that is the archive itself."""
    from _bootstrap import extract_site_packages  # type: ignore[import-not-found]

    target = Path(folder)
    try:
        for level in (target.parent.parent, target.parent):
            level.mkdir(mode=0o700, parents=True, exist_ok=True)
        with zipfile.ZipFile(archive) as contents:
            extract_site_packages(contents, target)
        # Python may have been told not to write bytecode, and would then compile on every call.
        compileall.compile_dir(os.path.join(folder, "site-packages", "trinity"), quiet=2)
        Path(ready).touch()
    except OSError:
        return archive
    return folder
