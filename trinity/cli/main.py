"""The entry point: pick a command, load only its module, and turn any failure into one line."""

from __future__ import annotations

import gc
import os
import sys

from trinity import __version__, errors

# name: (the module here that has `run_NAME`, whether it writes JSON to a pipe, summary)
COMMANDS = {
    "zc": ("zc", False, "hand tasks to agents in the background, and follow them"),
    "status": ("tasks", True, "show what is running and what needs you, or one task whole"),
    "tasks": ("recent", True, "list recent tasks"),
    "wait": ("tasks", True, "block until tasks end"),
    "logs": ("tasks", False, "print a task's raw output"),
    "cancel": ("tasks", True, "stop a task and all that it dispatched"),
    "retry": ("tasks", True, "run an ended task again, as a new one"),
    "steer": ("steer", True, "redirect a running agent, in the same conversation"),
    "continue": ("continuing", True, "go on with work that has stopped, or answer an agent's question"),
    "diff": ("changes", False, "print what a run, a gate or a pipeline changed"),
    "undo": ("changes", True, "take that change out of the checkout, and keep later edits"),
    "route": ("dispatch", True, "show which agent would get a task, and why"),
    "dispatch": ("dispatch", True, "queue a task for an agent, or start it"),
    "dispatch-auto": ("dispatch", True, "route a task, then dispatch it"),
    "latest": ("tasks", True, "find the newest task that an agent dispatched"),
    "worker": ("worker", True, "run an agent's queued tasks"),
    "send": ("dispatch", True, "leave a message for an agent"),
    "inbox": ("dispatch", True, "read an agent's messages"),
    "synthesize": ("synthesize", False, "rebuild the verdict and reports of a review directory"),
    "mcp": ("mcp", False, "serve the bus to an MCP client, or register with one"),
    "review": ("review", False, "have a panel of agents review a change"),
    "findings": ("findings", True, "list this branch's open and dismissed findings"),
    "dismiss": ("findings", True, "dismiss a finding, or undo that"),
    "hook": ("hook", False, "have each commit or push reviewed"),
    "orchestrate": ("gate", True, "run a task through checks and review, and accept it only on evidence"),
    "gate": ("gate", True, "check and review a change that already exists"),
    "accept": ("gate", True, "accept work that the gate held for you"),
    "land": ("land", True, "commit accepted work to the branch, checking each combined tree first"),
    "worktree": ("worktree", True, "create, inspect, apply and remove agents' worktrees"),
    "proof": ("gate", True, "write a task's evidence"),
    "watch": ("history", True, "show what is running, live"),
    "usage": ("history", True, "show each agent's runs, tokens and cost"),
    "prune": ("history", True, "remove old output and history"),
    "doctor": ("doctor", True, "check the installation, or a tree that is to be published"),
    "providers": ("providers", True, "list, add or remove providers"),
    "init": ("providers", True, "write config entries for the agent CLIs that are installed"),
    "trust": ("providers", False, "let this project's files choose what runs"),
    "session": ("session", False, "read and write resume pointers"),
    "demo": ("demo", False, "take mock agents through the gate, in a temporary repository"),
}


def launch() -> None:
    """Run a command and exit at once. Collecting garbage while loading and at exit takes a fifth of a short call."""
    gc.set_threshold(50_000)
    code = main()
    sys.stderr.flush()
    os._exit(code)


def main(argv: list[str] | None = None) -> int:
    if os.name == "nt":
        sys.exit("trinity: Windows is not supported. Run it in WSL, or on Linux or macOS.")
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the caller, so its number would go to the next file we open
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    argv = sys.argv[1:] if argv is None else argv
    try:
        code = _run(argv)
        sys.stdout.flush()
    except BrokenPipeError:
        # Whoever was reading has had enough. Python would complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        print(f"trinity: Cannot write the output: {error.strerror}.", file=sys.stderr)
        return errors.FAILED
    return code


def _run(argv: list[str]) -> int:
    name, rest = (argv[0], argv[1:]) if argv else ("--help", [])
    if name == "help" and rest:
        name, rest = rest[0], ["--help"]
    if name in ("--version", "version"):
        print(f"trinity {__version__}")
        return errors.DONE
    if name in ("--help", "-h", "help"):
        print(_overview())
        return errors.DONE
    try:
        if name not in COMMANDS:
            raise errors.TrinityError(f"Unknown command: {name[:40]}. `trinity --help` lists them.")
        _finish_interrupted()
        module = __import__(f"trinity.cli.{COMMANDS[name][0]}", fromlist=["_"])
        return int(getattr(module, f"run_{name.replace('-', '_')}")(rest))
    except BrokenPipeError:
        raise
    except KeyboardInterrupt as interrupt:
        step = str(interrupt) or "`trinity tasks` shows what still runs, and `trinity cancel ID` stops it."
        print(f"\ntrinity: Interrupted. {step}", file=sys.stderr)
        return errors.INTERRUPTED
    except errors.TrinityError as error:
        return _fail(argv, f"{error} {error.private}", errors.REFUSED)
    except OSError as error:
        return _fail(argv, f"{error.strerror}: {error.filename}" if error.filename else str(error), errors.REFUSED)
    except UnicodeEncodeError as error:
        return _fail(argv, f"{error.object[:100]} is not UTF-8 text. Rename or convert it.", errors.REFUSED)
    except Exception as error:
        if os.environ.get("TRINITY_DEBUG"):
            raise
        return _fail(argv, f"Internal error: {error!r:.300}. TRINITY_DEBUG=1 shows where.", errors.FAILED)


def _finish_interrupted() -> None:
    """Repair any checkout that a killed `undo` or `apply` left half changed."""
    from trinity.changes import places

    if places.journals():
        from trinity.changes import transaction

        try:
            transaction.recover()
        except errors.TrinityError as error:
            print(f"trinity: {error}", file=sys.stderr)


def _fail(argv: list[str], message: str, code: int) -> int:
    """Print an error. The imports are here so that `session`, which is called often, loads none of them."""
    import re

    from trinity.cli.output import print_json
    from trinity.text import one_line

    # A URL in the wrong place is quoted, whole or cut, and may hold a password.
    message = one_line(re.sub(r"(postgres\w*://)(?:[^/\s@]*:|\S*password=)\S*", r"\1...", message), 2000)
    json_in_pipe = argv[0] in COMMANDS and COMMANDS[argv[0]][1]
    if "--json" in argv or (json_in_pipe and not sys.stdout.isatty()):
        print_json({"error": message})
    else:
        print(f"trinity: {message}", file=sys.stderr)
    return code


def _overview() -> str:
    commands = "\n".join(f"  {name:<15}{summary}" for name, (_, _, summary) in COMMANDS.items())
    return f"""\
usage: trinity COMMAND [ARG...]

Hand work to other agent CLIs and get back a result that you can trust.

commands:
{commands}

`trinity COMMAND --help` tells more, and `trinity --version` gives the version.

example:
  trinity zc --wait codex "add a --verbose flag"\
"""
