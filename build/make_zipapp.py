"""Build trinity.pyz with shiv. The same sources give the same bytes, anywhere and at any time."""

from __future__ import annotations

import importlib.metadata
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import BinaryIO

BUILD = Path(__file__).resolve().parent
ROOT = BUILD.parent
SHEBANG = b"#!/usr/bin/env python3\n"
EPOCH = (1980, 1, 1, 0, 0, 0)
# The first is read on every call, which then need not load zlib. The second is compressed already.
STORED = ("__main__.py", "packages.zip")


def stage(folder: Path) -> None:
    """Gather our package and the pinned ones, which the build environment has installed."""
    for source in (each for pattern in ("*.py", "*.cjs") for each in (ROOT / "trinity").rglob(pattern)):
        copy(source, folder / source.relative_to(ROOT))
    for name, version in re.findall(r"^(\S+)==(\S+)$", (BUILD / "requirements/bundle.txt").read_text(), re.M):
        package = importlib.metadata.distribution(name.replace(".", "_"))  # as Python 3.9 needs it
        if package.version != version:
            sys.exit(f"{name} {package.version} is installed, not {version}. Run `make clean build`.")
        for file in package.files or []:
            # pg8000 and scramp read their own versions when they are imported.
            if file.suffix == ".py" or file.name.startswith("LICEN") or file.name == "METADATA":
                copy(Path(str(file.locate())), folder / file)


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def run_shiv(site_packages: Path, output: Path) -> None:
    command = [sys.executable, "-m", "shiv", "--reproducible", "--entry-point", "trinity.cli.main:launch"]
    env = {name: value for name, value in os.environ.items() if name != "SOURCE_DATE_EPOCH"}
    subprocess.run([*command, "--site-packages", site_packages, "--output-file", output], env=env, check=True)


def finish(draft: Path, output: Path) -> None:
    """Copy shiv's archive with our own start-up, and without this machine's file order and modes."""
    with zipfile.ZipFile(draft) as source:
        members = {name: source.read(name) for name in source.namelist() if not name.endswith(".pyc")}
    build_id = json.loads(members["environment.json"])["build_id"][:16]
    members["__main__.py"] = (BUILD / "zipapp_main.py").read_bytes().replace(b"@BUILD@", build_id.encode())
    members["zipapp_unpack.py"] = (BUILD / "zipapp_unpack.py").read_bytes()
    # Python parses the archive's directory on every call. With 500 entries that was a tenth of a short call.
    packages = io.BytesIO()
    pack(packages, {name: members.pop(name) for name in list(members) if name.startswith("site-packages/")})
    members["packages.zip"] = packages.getvalue()
    members["site-packages/trinity.py"] = (BUILD / "zipapp_importer.py").read_bytes()
    with output.open("wb") as file:
        file.write(SHEBANG)
        pack(file, members)
    output.chmod(0o755)


def pack(file: BinaryIO, members: dict[str, bytes]) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        for name in sorted(members):
            info = zipfile.ZipInfo(name, EPOCH)
            info.external_attr = 0o100644 << 16
            info.compress_type = zipfile.ZIP_STORED if name in STORED else zipfile.ZIP_DEFLATED
            archive.writestr(info, members[name])


def main() -> None:
    output = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "dist" / "trinity.pyz"
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output.parent) as name:
        scratch = Path(name)
        stage(scratch / "site-packages")
        run_shiv(scratch / "site-packages", scratch / "draft.pyz")
        finish(scratch / "draft.pyz", scratch / "trinity.pyz")
        os.replace(scratch / "trinity.pyz", output)
    print(f"Built {os.path.relpath(output)} ({output.stat().st_size // 1024} KB)")


if __name__ == "__main__":
    main()
