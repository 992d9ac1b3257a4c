"""Options that are given more than once."""

import pytest

from trinity.cli import arguments
from trinity.cli.arguments import Parser
from trinity.errors import TrinityError

from support import ROOT


def parse(*argv):
    parser = Parser("x", "", "")
    parser.text_argument("text", "", nargs="?")
    arguments.scope_options(parser)
    parser.add_argument("--root", "--cwd")
    parser.add_mutually_exclusive_group().add_argument("--agent")
    parser.add_argument("--providers", type=arguments.names, default=("default",))
    return parser.parse_with_text(list(argv))


def test_lists_add_up_and_the_same_value_may_be_repeated():
    args = parse("--providers", "a,b", "--scope=x y", "--pr", "1", "t", "--providers=c", "--scope", "z", "--pr", "1")
    assert (args.providers, args.scope, args.pr, args.text) == (("a", "b", "c"), ["x y", "z"], 1, "t")


@pytest.mark.parametrize("options", ["--db --db", "--root --cwd", "--agent --agent", "--base --base", "--pr --pr"])
def test_any_other_repeat_is_refused(options):
    first, second = options.split()
    with pytest.raises(TrinityError, match="given twice"):
        parse(first, "1", "text", second, "2")


def test_every_command_has_this_parser():
    users = [path.name for path in (ROOT / "trinity").rglob("*.py") if "ArgumentParser" in path.read_text()]
    assert users == ["arguments.py"]


@pytest.mark.parametrize("command", [("worktree", "apply", "x"), ("worktree", "cleanup", "x"), ("init",)])
def test_a_task_cannot_give_force(user, command):
    assert "only the user can give --force" in user.refused(*command, "--force", env={"TRINITY_DEPTH": "0"})
