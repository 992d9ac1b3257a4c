"""A user's home as text files, with a placeholder for where it lay.

`bus.sql` is the bus. Each `.txt` file lists the files of one folder: a line `--- FORM PATH`, then the content.
"""

import codecs
import re
import sqlite3
import sys
import zlib
from contextlib import closing

BUS = ".trinity-lite/bus.db"
PARTS = {
    "runs": ".trinity-lite/runs/",
    "flows": ".trinity-lite/flows/",
    "worktrees": ".trinity-lite/worktrees/",
    "home": "",
}
LOOSE_OBJECT = re.compile(r"/objects/[0-9a-f]{2}/[0-9a-f]{38}$")


def _places(home):
    return {"@HOME@": str(home), "@PYTHON@": sys.executable}


def save(home, paths, folder):
    def portable(text):
        for placeholder, place in _places(home).items():
            text = text.replace(place, placeholder)
        return text

    with closing(sqlite3.connect(home / BUS)) as bus:
        pragmas = [f"PRAGMA {each} = {bus.execute(f'PRAGMA {each}').fetchone()[0]};" for each in ("application_id", "user_version", "journal_mode")]  # fmt: skip
        (folder / "bus.sql").write_text(portable("\n".join([*pragmas, *bus.iterdump(), ""])), "utf-8")
    parts, first_with = dict.fromkeys(PARTS, ""), {}
    for path in sorted(paths):
        name = str(path.relative_to(home))
        part = next(part for part, prefix in PARTS.items() if name.startswith(prefix))
        form, text = ("folder", "") if path.is_dir() else _as_text(name, path.read_bytes())
        if (original := first_with.setdefault((part, form, text), name)) != name and len(text) > len(original):
            form, text = "same-as", original
        assert "\n--- " not in re.sub(r"\n--- (a/|/dev/null)", "", f"\n{text}"), name
        parts[part] += portable(f"--- {form} {name}\n{text}\n")
    for part, text in parts.items():
        (folder / f"{part}.txt").write_text(text, "utf-8")


def _as_text(name, data):
    if LOOSE_OBJECT.search(name):
        return "git-object", codecs.escape_encode(zlib.decompress(data))[0].decode()
    is_text = b"\0" not in data and data.decode(errors="replace").encode() == data
    return ("text", data.decode()) if is_text else ("hex", data.hex())


def restore(folder, home):
    def read(name):
        text = (folder / name).read_text("utf-8")
        for placeholder, place in _places(home).items():
            text = text.replace(placeholder, place)
        return text

    forms = {
        "text": str.encode,
        "hex": bytes.fromhex,
        "git-object": lambda text: zlib.compress(codecs.escape_decode(text)[0]),
        "same-as": lambda name: (home / name).read_bytes(),
    }
    for part in PARTS:
        _, *fields = re.split(rf"(?m)^--- (folder|{'|'.join(forms)}) (.+)\n", read(f"{part}.txt"))
        for form, name, text in zip(fields[::3], fields[1::3], fields[2::3]):
            (home / name if form == "folder" else (home / name).parent).mkdir(parents=True, exist_ok=True)
            if form != "folder":
                (home / name).write_bytes(forms[form](text[:-1]))
    with closing(sqlite3.connect(home / BUS)) as bus:
        bus.executescript(read("bus.sql"))
