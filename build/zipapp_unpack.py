"""The zipapp's first run: unpack it with shiv's bootstrap, and compile it for this Python."""

from __future__ import annotations

import compileall
import fcntl
import io
import os
import shutil
import zipfile
from contextlib import suppress
from pathlib import Path


def unpack(archive: str, folder: str, ready: str) -> str:
    """The folder that holds site-packages. Where nothing can be written, that is the archive itself."""
    from _bootstrap import extract_site_packages  # type: ignore[import-not-found]

    target = Path(folder)
    try:
        for level in (target.parent.parent, target.parent):
            level.mkdir(mode=0o700, parents=True, exist_ok=True)
        with zipfile.ZipFile(archive) as outer, zipfile.ZipFile(io.BytesIO(outer.read("packages.zip"))) as packages:
            extract_site_packages(packages, target)
        # Python may have been told not to write bytecode, and would then compile on every call.
        compileall.compile_dir(os.path.join(folder, "site-packages", "trinity"), quiet=2)
        Path(ready).touch()
    except OSError:
        return archive
    remove_old_builds(target)
    return folder


def remove_old_builds(current: Path) -> None:
    """All but the one before this, which may belong to another installed copy, and any that is in use."""
    with suppress(OSError):  # another first run is doing the same
        builds = [each.parent.parent for each in current.parent.glob(f"{'[0-9a-f]' * 16}/site-packages/trinity")]
        for build in sorted(set(builds) - {current}, key=lambda each: each.stat().st_mtime)[:-1]:
            descriptor = os.open(build / "site-packages", os.O_RDONLY)
            try:
                with suppress(BlockingIOError):
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    # Renamed first, so that nobody starts from a half-removed folder.
                    shutil.rmtree(build.rename(build.with_suffix(".old")))
                    build.with_name(f".{build.name}_lock").unlink(missing_ok=True)
            finally:
                os.close(descriptor)
