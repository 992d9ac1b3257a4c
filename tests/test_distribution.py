"""The zipapp, the installed skill, and what the skill and the README tell people to type."""

import io
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from trinity import __version__
from trinity.cli.main import COMMANDS

from repos import PASS, commit, reviewer, write
from support import ROOT, ZIPAPP

pytestmark = pytest.mark.zipapp

UPDATE_DOCS = "UPDATE_DOCS" in os.environ
PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md"), *(ROOT / "skill").rglob("*.md")]


def installer(user, action, folder="~/.claude/skills"):
    command = [sys.executable, ROOT / "build" / "install.py", action, folder]
    return subprocess.run(command, env=user.env, capture_output=True, text=True, check=True).stdout


def files_below(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_build_is_reproducible_and_pure_python(tmp_path):
    for name in ("trinity", "build"):
        shutil.copytree(ROOT / name, tmp_path / name, copy_function=shutil.copyfile)
    command = [sys.executable, tmp_path / "build" / "make_zipapp.py"]
    subprocess.run(command, env={"TZ": "Asia/Tokyo", "HOME": str(tmp_path)}, umask=0o077, check=True)
    assert (tmp_path / "dist" / "trinity.pyz").read_bytes() == ZIPAPP.read_bytes()
    with zipfile.ZipFile(ZIPAPP) as archive, zipfile.ZipFile(io.BytesIO(archive.read("packages.zip"))) as packages:
        outer = set(archive.namelist()) - {"packages.zip"}
        assert {Path(name).suffix for name in (*outer, *packages.namelist())} <= {".py", ".cjs", ".json", ".txt", ""}
    assert len(outer) < 20  # each is parsed on every call


def test_it_runs_from_the_archive_where_it_cannot_unpack(user):
    user.env["SHIV_ROOT"] = "/dev/null/app"
    step = "{id: a, agent: mock, task_type: implementation, prompt_template: '{task}'}"
    write(user.project, {"steps.yaml": f"{{name: one, steps: [{step}]}}"})
    assert user.json("orchestrate", "x", "--pipeline", "steps.yaml")["outcome"] == "completed"


@pytest.mark.parametrize(
    ("disguise", "said"),
    [("sys.version_info = (3, 8, 0)", "Python 3.9 or newer"), ("os.name = 'nt'", "Windows")],
)
def test_an_unsupported_system_gets_one_line(user, disguise, said):
    code = (
        f"import os, sys, zipfile; source = zipfile.ZipFile(sys.argv[1]).read('__main__.py'); {disguise}; exec(source)"
    )
    done = subprocess.run([sys.executable, "-c", code, ZIPAPP], capture_output=True, text=True)
    assert done.returncode == 1 and said in done.stderr and done.stderr.count("\n") == 1


def test_first_runs_at_once_all_work(user):
    del user.env["SHIV_ROOT"]
    callers = [user.start("zc", "--wait", f"mock:{n}", "x") for n in range(4)]
    assert [caller.wait(timeout=100) for caller in callers] == [0] * 4
    assert user.state.stat().st_mode & 0o077 == 0


def test_install_can_be_repeated_under_a_running_task_and_undone(user):
    user.agent("slow", "hold(); print('survived')")
    neighbour = user.home / ".claude/skills/trinity/SKILL.md"
    replaced = user.home / ".claude/skills/trinity-zc/SKILL.md"
    for path in (neighbour, replaced):
        path.parent.mkdir(parents=True)
        path.write_text("someone else's")
    before = files_below(user.home / ".claude")
    assert installer(user, "install").splitlines()[-1] == "Usable providers: mock, slow"
    assert {"SKILL.md", "trinity.pyz", "references/troubleshooting.md"} <= set(files_below(replaced.parent))
    subprocess.run([sys.executable, replaced.parent / "trinity.pyz", "zc", "slow", "x"], check=True)
    installer(user, "install")
    installer(user, "uninstall")
    assert files_below(user.home / ".claude") == before
    user.release()
    assert "survived" in user.run("zc", "wait").stdout


def test_install_into_another_hosts_folder(user):
    installer(user, "install", "~/my skills")
    assert (user.home / "my skills/trinity-zc/trinity.pyz").exists() and not (user.home / ".claude").exists()
    installer(user, "uninstall", "~/my skills")
    assert not list((user.home / "my skills").iterdir())


def test_the_installed_skill_is_small_and_valid(user):
    skills_ref = pytest.importorskip("skills_ref", reason="skills-ref needs Python 3.11")
    installer(user, "install")
    skill = user.home / ".claude/skills/trinity-zc"
    assert skills_ref.validate(skill) == []
    assert (skill / "SKILL.md").stat().st_size < 6000
    links = re.findall(r"\]\((.+?)\)", (skill / "SKILL.md").read_text())
    assert links and all((skill / link).exists() for link in links)


def test_the_skills_snippets_run_and_call_only_the_zipapp(user):
    installer(user, "install", "~/my skills")
    skill = user.home / "my skills/trinity-zc"
    snippets = re.findall(r"```sh\n(.*?)```", (skill / "SKILL.md").read_text(), re.S)
    commit(user.project, {"app.py": ""})
    write(user.project, {"app.py": "x = 1\n"})
    user.agent("one", reviewer({**PASS, "weighted_score": 8}, "open('made', 'w').write('x')"))
    user.agent("two", reviewer())
    shown = ""
    for snippet in snippets:
        commands = re.sub(r"<<'(\w+)'\n.*?\n\1", "", snippet, flags=re.S).splitlines()
        assert all(line.startswith('python3 "${CLAUDE_SKILL_DIR}/trinity.pyz" ') for line in commands)
        script = snippet.replace("${CLAUDE_SKILL_DIR}", str(skill))
        shown += subprocess.check_output(["sh", "-ec", script], text=True)
    assert re.search(r"\[mock:mock\] completed task \w+ \(\w+\): Add a `--verbose` flag", shown)
    assert re.search(r"^all_pass: .*^accepted: ", shown, re.M | re.S)


def test_the_command_reference_is_current(user):
    page = ROOT / "docs/commands.md"
    parts = [f"## {name}\n\n```\n{user.run(name, '--help').stdout.rstrip()}\n```\n" for name in sorted(COMMANDS)]
    text = "# Commands\n\nEach command's `--help`. `make docs` writes this page.\n\n" + "\n".join(parts)
    if UPDATE_DOCS:
        page.write_text(text)

    def words(text):  # argparse's layout differs between Pythons
        return set(re.findall(r"[\w-]+", text)) - {"optional", "options", "arguments"}

    assert words(page.read_text()) == words(text), "run `make docs`"


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text())


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_in_the_docs_leads_to_a_page_and_its_heading():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page))]

    def resolves(page, link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    assert links and [f"{page.name}: {link}" for page, link in links if not resolves(page, link)] == []
    listed = {link.partition("#")[0] for page, link in links if page.name == "README.md"}
    assert {f"docs/{page.name}" for page in (ROOT / "docs").iterdir()} <= listed


def test_the_docs_name_only_what_exists():
    targets = set(re.findall(r"(?m)^([\w-]+):", (ROOT / "Makefile").read_text()))
    assert set(re.findall(r"(?m)^make (\w+)", (ROOT / "README.md").read_text())) <= targets
    commands = {
        name for page in PAGES for name in re.findall(r"(?m)(?:^|^\$ |`)trinity ([a-z][\w-]*)", page.read_text())
    }
    assert commands and commands <= set(COMMANDS)
    paths = set(re.findall(r"`((?:\w+/)+[a-z_]+\.py)`", (ROOT / "docs/architecture.md").read_text()))
    assert (
        paths and [path for path in paths if not any((top / path).exists() for top in (ROOT, ROOT / "trinity"))] == []
    )
    assert f"\n## {__version__}\n" in (ROOT / "docs/changelog.md").read_text()
