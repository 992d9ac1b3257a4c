"""Finding and loading skills."""

from mcp_support import Stdio

from trinity.mcp.handlers import skills


def put(root, name, front_matter, body="Do it."):
    (root / name).mkdir(parents=True)
    (root / name / "SKILL.md").write_text(f"---\n{front_matter}\n---\n{body}\n")
    return root / name


def test_skills_are_ranked_and_loaded(user):
    extra, home = user.home / "extra", user.home / ".claude/skills"
    front = "name: pdf\ndescription: >\n  Fill forms\n  in PDF files\nversion: 1.10\ninput_schema: {maxItems: 2}"
    folder = put(extra, "pdf-tools", front + "\ntags: [paper]\ntrigger_keywords: a, b, c, d, e, f, g, h, i")
    (folder / ".memory.md").write_text("# Notes\n## 2026-01-02 [failure] Fonts\nScene: a scan\nEmbed them.\n")
    put(home, "pdf", "description: shadowed")
    put(user.project / ".agents/skills", "mail", "description: Send files", "Attach a PDF.")
    put(home, "git", "description: Rebase")
    server = Stdio(user, env={"TRINITY_SKILLS_DIR": "~/extra"})
    best, other = server.call("skill_search", query="filling a PDF form")["skills"]
    assert (best["name"], best["description"], best["version"]) == ("pdf", "Fill forms in PDF files", "1.10")
    assert other["name"] == "mail" and best["score"] > other["score"] and len(best["trigger_keywords"]) == 8
    assert len(server.call("skill_search", query="files", limit=1)["skills"]) == 1
    assert server.call("skill_search", query="the zebra") == {"skills": []}
    loaded = server.call("skill_load", skill_name="pdf")
    assert (loaded["skill_md"], loaded["input_schema"]) == ((folder / "SKILL.md").read_text(), {"maxItems": 2})
    assert loaded["system_prompt"].startswith("Do it.") and loaded["path"] == str(folder)
    entry = {"date": "2026-01-02", "type": "failure", "title": "Fonts", "scene": "a scan", "detail": "Embed them."}
    assert loaded["memory_entries"] == [entry]
    for path in (str(put(user.home, "elsewhere", "")), "../elsewhere", "pdf-tools/", "."):
        refused = server.failure("skill_load", skill_name=path)
        assert (refused["error"]["code"], refused["available_skills"]) == (-32002, ["git", "mail", "pdf"])


def test_odd_skills_spoil_no_others(user):
    root = user.project / ".claude/skills"
    put(root, "broken", "description: a: b: [", "# Tidy imports")
    put(root, "aliases", "name: ../x\na: &a [1]\ninput_schema: {b: *a}")
    put(root, "chinese", "description: 审查代码改动")
    (put(root, "binary", "") / "SKILL.md").write_bytes(b"\xff")
    (root / "link").mkdir()
    (user.home / "private").write_text("not a skill")
    (root / "link/SKILL.md").symlink_to(user.home / "private")
    aliases, broken, chinese = found = skills.installed(str(user.project))
    assert (aliases.name, skills.input_schema(aliases)) == ("aliases", {})
    assert broken.description == "Tidy imports" and "YAML" in broken.warning
    assert [skill for _, skill in skills.rank(found, "请审查代码")] == [chinese]
