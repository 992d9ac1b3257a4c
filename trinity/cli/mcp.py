"""`mcp serve` and `mcp config`. A client waits for `mcp serve` to start, so each loads its own modules."""

from __future__ import annotations

import os
import sys

from trinity import errors
from trinity.config import paths
from trinity.hints import TYPE_CHECKING

if TYPE_CHECKING:
    from trinity.engine.context import Context

HOST, PORT = "127.0.0.1", 9797
_PATH_VARIABLES = ("TRINITY_HOME", "TRINITY_LITE_HOME", "TRINITY_DB", "TRINITY_LITE_DB")
_LIST_VARIABLES = ("TRINITY_LITE_ALLOWED_ROOTS", "TRINITY_SKILLS_DIR")


def run_mcp(argv: list[str]) -> int:
    if argv == ["serve"]:  # there is nothing to parse, and argparse takes a tenth of the time until `tools/list`
        return _on_stdio()
    from trinity.cli.arguments import Parser

    actions = {"serve": _serve, "config": _config}
    if argv and argv[0] in actions:
        return actions[argv[0]](argv[1:])
    parser = Parser(
        "mcp serve | mcp config CLIENT",
        "Offer Trinity's tools to an MCP client, or print what registers them with one.",
        "trinity mcp config claude",
        bus=False,
    )
    parser.add_argument("action", choices=list(actions), help="each has a --help of its own")
    parser.parse_args(argv)
    raise errors.TrinityError("Options go after `serve` or `config`. See `trinity mcp --help`.")


def _serve(argv: list[str]) -> int:
    from trinity.cli.arguments import Parser

    parser = Parser(
        "mcp serve [--transport http [--host HOST] [--port N] [--no-auth]]",
        "Serve MCP on stdin and stdout, or over HTTP. Tasks outlive the server.",
        "trinity mcp serve --transport http --port 9797",
    )
    parser.prog += " serve"
    parser.add_argument("--transport", choices=["stdio", "http"], default="stdio", help="default: stdio")
    parser.add_argument("--host", help=f"the address to listen on (default: {HOST})")
    parser.add_argument("--port", type=int, metavar="N", help=f"default: {PORT}; 0 takes a free one")
    parser.add_argument("--no-auth", action="store_true", help="ask for no bearer token; on loopback only")
    parser.add_argument("--allow-host", action="append", default=[], metavar="NAME", help="another name of this host")
    args = parser.parse_args(argv)
    files = args.db, args.agents, args.routes
    if args.transport == "stdio":
        if args.host is not None or args.port is not None or args.no_auth or args.allow_host:
            parser.error("--host, --port, --no-auth and --allow-host need --transport http")
        return _on_stdio(*files)
    if args.host == "" or not 0 <= (args.port or 0) <= 65535:
        parser.error("--host cannot be empty, and --port is from 0 to 65535")
    from trinity.mcp.http import server

    port = PORT if args.port is None else args.port
    server.serve(_context(*files), server.HttpOptions(args.host or HOST, port, not args.no_auth, args.allow_host))
    return errors.DONE


def _on_stdio(*files: str | None) -> int:
    from trinity.mcp import stdio

    stdio.serve(lambda: _context(*files))
    return errors.DONE


def _context(*files: str | None) -> Context:
    from trinity.app import App  # the bus would add a quarter to the time until `tools/list`

    return App(*files)


def _config(argv: list[str]) -> int:
    from dataclasses import asdict

    from trinity.cli.arguments import Parser
    from trinity.cli.output import print_json
    from trinity.mcp import registration

    parser = Parser(
        "mcp config CLIENT",
        "Print the settings that make a client start this server, with the --db, --agents and --routes given here.",
        "trinity mcp config codex >> ~/.codex/config.toml",
    )
    parser.prog += " config"
    parser.add_argument("client", choices=[client.value for client in registration.Client])
    args = parser.parse_args(argv)
    command = [*own_command(), "mcp", "serve"]
    for name in ("db", "agents", "routes"):
        command += [f"--{name}", _portable(getattr(args, name))] if getattr(args, name) else []
    shared = paths.is_url(paths.database(args.db))
    secrets = registration.secrets(os.environ, _configured(args.agents))
    env = {**registration.settings(os.environ), **_settings()}
    launch = registration.Launch(command, env, [*secrets, *(["PGPASSWORD"] if shared else [])])
    found = registration.of(registration.Client(args.client), launch)
    if args.json:
        print_json(asdict(found))
        return errors.DONE
    # A blank line first, for a file that does not end with one.
    print(f"\n{found.text}" if found.file.endswith(".toml") else found.text, flush=True)
    step = f"Merge this into {found.file}" + (f", or run:\n{found.shortcut}" if found.shortcut else ".")
    print(f"trinity: {step}", file=sys.stderr)
    if secrets:
        names = ", ".join(secrets)
        print(f"trinity: Start the client with these set, as they may be secret: {names}.", file=sys.stderr)
    if shared:
        print("trinity: If the bus needs a password, start the client with PGPASSWORD set.", file=sys.stderr)
    return errors.DONE


def _configured(agents_file: str | None) -> list[str]:
    """The user's own entries for agents, as text. A project's files do not choose what a server is given."""
    from trinity.config import jsonfile

    files = {paths.config_file(paths.home()): "providers", **({agents_file: "agents"} if agents_file else {})}
    return [str(jsonfile.load(paths.absolute(file)).get(section)) for file, section in files.items()]


def _portable(named: str) -> str:
    """A path that holds in any folder, or a URL without its password."""
    from trinity.bus.address import parse

    return parse(named).location if paths.is_url(named) else paths.absolute(named)


def own_command() -> list[str]:
    started = os.path.abspath(sys.argv[0])
    return [sys.executable, *(["-m", "trinity"] if os.path.basename(started) == "__main__.py" else [started])]


def _settings() -> dict[str, str]:
    """Trinity's variables as they are set here, since a client may start with others, and in another folder."""
    single = {name: [os.environ.get(name, "")] for name in _PATH_VARIABLES}
    listed = {name: os.environ.get(name, "").split(":") for name in _LIST_VARIABLES}
    found = {name: [_portable(each) for each in values if each] for name, values in {**single, **listed}.items()}
    return {name: ":".join(values) for name, values in found.items() if values}
