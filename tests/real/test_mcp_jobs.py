"""A host does Trinity's jobs: claude through the skill, and codex through the MCP tools."""

import json
import re
import shutil
import subprocess
from pathlib import Path

from rig import call, put, shell
from test_flows import PASS, answer, commit
from test_mcp_hosts import register

SKILL = Path(__file__).resolve().parents[2] / "skill"
UNASKED = [
    *("status", "status --brief", "zc status", "zc wait", "zc wait mock --brief", "zc result mock", "zc heartbeat"),
    *("wait mock --brief --timeout 1", "diff mock --stat", "logs mock", "latest user", "findings", "tasks", "usage"),
    *("providers", "worktree list", "worktree diff mock", "status --db new.db", "zc wait --db new.db"),
]
ASKED = [
    *("zc mock x", "zc waitress x", "zc --wait mock x", "zc doctor", "zc clear all --yes", "review", "gate"),
    *("orchestrate x", "continue mock", "steer mock x", "retry mock", "undo mock", "land mock", "trust"),
    *("accept mock --why x", "dismiss abcd --why x", "worktree apply mock", "worktree cleanup mock"),
    *("providers add a --cli true", "tasks --db new.db", "proof mock", "status > new.db", "status; touch new.db"),
]


def with_agents(rig):
    commit(rig, calc_py="x = 1\n")
    verdict = put(rig.folder / "verdict", answer(PASS))
    script = f'case "$(cat) $*" in *weighted_score*) cat {verdict};; *) echo more >> calc.py; echo Edited.;; esac'
    program = put(rig.folder / "agent.sh", script)
    agents = {name: {"cli": f"sh {program}"} for name in ("writer", "judge", "codex", "claude")}
    for name in agents:
        put(rig.home / f".claude/agents/trinity-{name}.md", "")
    put(rig.home / ".claude/trinity.json", {"providers": agents, "review": {"default_providers": ["judge"]}})
    put(rig.home / ".gitconfig", "[user]\nname = a\nemail = a@b\n")


def in_claude(rig, commands, *options, opening="/trinity-zc\n"):
    """What claude would have asked about. By default the user has typed the skill's name."""
    folder = shutil.copytree(SKILL, rig.home / ".claude/skills/trinity-zc")
    shutil.copy(rig.env["TRINITY_PYZ"], folder / "trinity.pyz")
    start = f'python3 "{folder}/trinity.pyz" '
    prompt = opening + "".join(shell("claude", start + each) for each in commands)
    argv = ["claude", "-p", "--output-format", "json", "--permission-mode", "default", *options]
    done = subprocess.run(argv, input=prompt, cwd=rig.project, env=rig.env, capture_output=True, text=True, timeout=150)
    assert done.returncode == 0, done.stdout + done.stderr
    refused = json.loads(done.stdout)["permission_denials"]
    return [each["tool_input"].get("command", each["tool_name"]).removeprefix(start) for each in refused]


def test_claude_asks_for_all_but_what_reads_or_waits(rig):
    rig.ask("mock", "Dive.")
    assert in_claude(rig, [*UNASKED, *ASKED]) == ASKED
    assert rig.model.requests("completed: ", "Answer:\n[mock:mock]")
    assert len(rig.json("tasks")) == 1 and not (rig.project / "new.db").exists()


def test_each_job_of_the_skill_is_one_approved_command(rig):
    with_agents(rig)
    put(rig.project / "calc.py", "x = 2\n")
    snippets = "".join(re.findall(r"```sh\n(.*?)```", (SKILL / "SKILL.md").read_text(), re.S))
    commands = [each.strip() for each in snippets.split('python3 "${CLAUDE_SKILL_DIR}/trinity.pyz" ')[1:]]
    # Each rule stands for one approval.
    approved = ["Skill(trinity-zc)", *(f"Bash(python3 * {job} *)" for job in ("zc --wait", "review", "orchestrate"))]
    opening = call("Skill", {"skill": "trinity-zc"})
    assert in_claude(rig, commands, "--allowedTools", *approved, opening=opening) == []
    assert rig.model.requests("Answer:\n[mock:mock]", "all_pass: ", "accepted: ", "Changed: calc.py")


def test_claude_asks_before_a_model_opens_a_skill_that_allows_tools(rig):
    assert in_claude(rig, ["status"], opening=call("Skill", {"skill": "trinity-zc"})) == ["Skill", "status"]


def test_codex_takes_work_from_the_gate_to_a_commit(rig):
    with_agents(rig)
    register(rig, "codex")
    script = """
        const use = async (tool, given) => {
            const reply = await tools[`mcp__trinity__trinity_${tool}`](given);
            if (reply.isError) throw new Error(reply.content[0].text);
            text(reply);
            return JSON.parse(reply.content[0].text);
        };
        const who = {agent: "writer", reviewers: ["judge"], timeout: 60, brief: true};
        const task_id = (await use("orchestrate", {task: "Add more", worktree: true, ...who})).id;
        await use("follow_up", {action: "continue", task_id, message: "And more", brief: true});
        for (const action of ["status", "findings", "worktrees"]) await use("show", {action});
        await use("show", {action: "diff", task_id});
        for (const action of ["apply", "undo", "land"]) await use("change", {action, task_id});
        const turn = await use("dispatch", {target_agent: "writer", task: "Again", wait: true, brief: true});
        await use("orchestrate", {action: "gate", task: "More", reviewers: ["judge"], brief: true});
        await use("change", {action: "undo", task_id: turn.id});
    """
    prompt = call("exec", f'// @exec: {{"yield_time_ms": 120000}}\n{script}')
    argv = ["codex", "exec", "-"]
    done = subprocess.run(argv, input=prompt, cwd=rig.project, env=rig.env, capture_output=True, text=True, timeout=150)
    assert done.returncode == 0 and "(failed)" not in done.stderr, rig.model.requests()[-1][-3000:]
    assert subprocess.check_output(["git", "show", "HEAD:calc.py"], cwd=rig.project) == b"x = 1\nmore\nmore\n"
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=rig.project) == b""
    assert rig.model.requests("needs_you", "+more", "landed", "undone")
