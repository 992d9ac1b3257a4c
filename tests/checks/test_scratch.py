"""The copy in which the gate makes its extra runs."""

import os

from trinity.checks import scratch
from trinity.git import snapshot
from trinity.git.store import Store

from repos import commit, everything, git, write


def names(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {str(path) for path in paths if path.parts[0] not in (".git", ".trinity-env")}


def test_it_is_a_repository_that_checks_files_out_as_the_project_does(user, tmp_path):
    root, folder = user.project, tmp_path / "scratch"
    commit(root, {".gitattributes": "*.bat eol=crlf\n*.up filter=up\n", "a.bat": "a\n", "b.up": "b\n"})
    git(root, "tag", "v1")
    git(root, "config", "filter.up.smudge", "/usr/bin/tr a-z A-Z")
    (root / "link").symlink_to("a.bat")
    store = Store.create(str(tmp_path / "store"), str(root))
    tree, before = snapshot.working_tree(str(root), store, None).tree, everything(root)
    scratch.prepare(store, tree, str(root), str(root), str(folder))
    assert [(folder / name).read_bytes() for name in ("a.bat", "b.up")] == [b"a\r\n", b"B\n"]
    assert os.readlink(folder / "link") == "a.bat" and git(folder, "describe", "--tags") == "v1"
    commit(folder, {"by a test": ""})
    plain = store.amended(tree, [store.entries(tree)[0]._replace(blob=store.write(b""))])
    scratch.prepare(store, plain, str(root), str(root), str(folder))
    assert (folder / "a.bat").read_bytes() == b"a\n" and git(folder, "describe", "--tags") == "v1"
    assert everything(root) == before


def test_a_switch_of_tree_leaves_nothing_stale_and_follows_the_dependencies(user, tmp_path):
    root, folder = user.project, tmp_path / "scratch"
    tracked = {"a.ts": "old", "same.txt": "", "package.json": "{}", ".gitignore": ".env\n*.js\ndist\ngen\n*.pyc\n"}
    head = commit(root, tracked)
    needed = {".env": "1", "gen/api.py": "", "node_modules/x/index.js": "1"}
    write(root, {**needed, "a.ts": "new", "b.ts": "", "a.js": "", "dist/a.js": "", "__pycache__/a.pyc": ""})
    store = Store.create(str(tmp_path / "store"), str(root))
    scratch.prepare(store, snapshot.working_tree(str(root), store, head).tree, str(root), str(root), str(folder))
    assert names(folder) == {*tracked, *needed, "b.ts", "node_modules/.gitignore"}
    untouched = [(folder / name).stat().st_ctime_ns for name in ("same.txt", "node_modules/x/index.js")]
    left = ("__pycache__/a.pyc", "dist/a.js", "out.txt", "node_modules/.cache/a", "package.json", ".env")
    write(folder, dict.fromkeys(left, "left by a run"))
    write(root, {"node_modules/y/index.js": ""})
    scratch.prepare(store, store.tree_of(head), str(root), str(root), str(folder))
    assert names(folder) == {*tracked, *needed, "node_modules/.gitignore", "node_modules/y/index.js"}
    assert [(folder / name).read_text() for name in ("a.ts", "package.json", ".env")] == ["old", "{}", "1"]
    assert (folder / "gen/api.py").stat().st_mtime < (root / "same.txt").stat().st_mtime
    assert untouched == [(folder / name).stat().st_ctime_ns for name in ("same.txt", "node_modules/x/index.js")]


def test_a_folder_that_is_no_repository_gives_a_copy_that_is_none(user, tmp_path):
    root, folder = user.project, tmp_path / "scratch"
    write(root, {"a.py": "", ".gitignore": ".env\n", ".env": ""})
    store = Store.create(str(tmp_path / "store"), None)
    for _ in range(2):
        scratch.prepare(store, snapshot.working_tree(str(root), store, None).tree, str(root), str(root), str(folder))
        assert names(folder) == {"a.py", ".gitignore", ".env"} and not (folder / ".git").exists()
