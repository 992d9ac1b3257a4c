"""Install the skill into a skills folder, or remove it: install.py install|uninstall SKILLS_DIR [ZIPAPP]."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Lists the files that were installed, so that only those are ever removed.
MANIFEST = ".installed"
BACKUP = "SKILL.md.before-trinity"


def install(target: Path, zipapp: Path) -> None:
    skill = ROOT / "skill"
    files = {
        "trinity.pyz": zipapp,
        **{str(path.relative_to(skill)): path for path in sorted(skill.rglob("*.md"))},
    }
    if target.is_symlink() and not (target / MANIFEST).exists():
        sys.exit(f"{target} is a link to another copy of the skill. Remove the link, then install again.")
    previous = installed(target)
    if "SKILL.md" not in previous and (target / "SKILL.md").exists():
        shutil.copy2(target / "SKILL.md", target / BACKUP)
        print(f"Kept the SKILL.md that was there as {BACKUP}. `make uninstall` puts it back.")
    target.mkdir(parents=True, exist_ok=True)
    (target / MANIFEST).write_text("\n".join(sorted({*files, *previous})) + "\n", encoding="utf-8")
    for name, source in files.items():
        # Renamed into place, so that a call made meanwhile gets the old file or the new one.
        aside = target / f".new.{os.getpid()}"
        shutil.copy(source, aside)
        (target / name).parent.mkdir(exist_ok=True)
        aside.replace(target / name)
    remove(target, previous - set(files))
    print(f"Installed in {target}")
    show_providers(target / "trinity.pyz")


def uninstall(target: Path) -> None:
    if not (target / MANIFEST).exists():
        print(f"Trinity is not installed in {target}")
        return
    remove(target, installed(target) | {MANIFEST})
    if (target / BACKUP).exists():
        (target / BACKUP).replace(target / "SKILL.md")
    for folder in (target / "references", target):
        with suppress(OSError):  # it holds files of the user's
            folder.rmdir()
    print(f"Removed Trinity from {target}. Your config and task history stay.")


def installed(target: Path) -> set[str]:
    manifest = target / MANIFEST
    return set(manifest.read_text(encoding="utf-8").splitlines()) if manifest.exists() else set()


def remove(target: Path, names: set[str]) -> None:
    for name in names:
        (target / name).unlink(missing_ok=True)


def show_providers(zipapp: Path) -> None:
    listing = subprocess.run([sys.executable, zipapp, "providers", "--json"], stdout=subprocess.PIPE, check=False)
    providers = json.loads(listing.stdout)
    if listing.returncode:
        print(f"The providers cannot be listed: {providers['error']}")
        return
    for provider in providers:
        if provider["reason"]:
            print(f"  {provider['name']:<12} not usable: {provider['reason']}")
    print("Usable providers:", ", ".join(each["name"] for each in providers if not each["reason"]))


def main() -> None:
    action, skills, *zipapp = sys.argv[1:]
    target = Path(skills).expanduser().absolute() / "trinity-zc"
    try:
        if action == "install":
            install(target, Path(zipapp[0]) if zipapp else ROOT / "dist" / "trinity.pyz")
        else:
            uninstall(target)
    except OSError as error:
        sys.exit(f"Cannot {action} in {target}: {error.strerror}. Name another folder with SKILLS_DIR=.")


if __name__ == "__main__":
    main()
