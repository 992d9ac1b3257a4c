"""The commands that set providers up: providers, init and trust."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence

from trinity import errors
from trinity.admin import providers
from trinity.agents import invocation
from trinity.agents.provider import Provider
from trinity.agents.registry import Registry
from trinity.app import App
from trinity.cli.arguments import Parser
from trinity.cli.output import print_json, print_table, print_text, wants_json
from trinity.config import paths, trinity_json, trust
from trinity.runner.rights import only_the_user
from trinity.zc import privacy


def run_providers(argv: list[str]) -> int:
    parser = Parser(
        "providers [add NAME --cli CMD [--protocol acp] | remove NAME] [--project]",
        "List the providers and whether each is usable, or change ~/.claude/trinity.json.",
        "trinity providers add opus --cli 'claude -p --model opus'",
    )
    parser.add_argument("action", nargs="?", choices=["list", "add", "remove"], default="list")
    parser.add_argument("name", nargs="?")
    parser.add_argument("--cli", metavar="CMD", help="the command line, without the task")
    parser.add_argument("--protocol", choices=["acp"], help="the command speaks the Agent Client Protocol on stdio")
    parser.add_argument("--project", action="store_true", help="change this project's .claude/trinity.json")
    args = parser.parse_intermixed_args(argv)
    if (args.action == "list") != (args.name is None) or (args.action == "add") != (args.cli is not None):
        parser.error("write `providers`, `providers add NAME --cli CMD` or `providers remove NAME`")
    if args.protocol and args.action != "add":
        parser.error("--protocol goes with `providers add`")
    if args.action != "list":
        only_the_user("change the providers")
    context = App(args.db, args.agents, args.routes)
    if args.project:
        context.project = _configured_folder(context.project)
    if args.action == "add":
        providers.add(context, args.name, args.cli, args.project, args.protocol)
        privacy.config_changed(context.project)
    elif args.action == "remove":
        providers.remove(context, args.name, args.project)
    registry = context.registry_of(context.project)
    shown = [each for each in registry.all() if args.action != "add" or each.name == args.name]
    if wants_json(args.json):
        print_json([_provider_json(registry, each) for each in shown])
    else:
        print_table(("Provider", "Usable", "Detail"), map(_row, shown))
    return errors.DONE


def _configured_folder(folder: str) -> str:
    """The nearest folder of this checkout that has a config, else its top."""
    found = trinity_json.load(folder)
    own = [each for each in found.files if paths.within(each, found.project.top)]
    return own[-1] if own else found.project.top


def _row(provider: Provider) -> Sequence[str]:
    if provider.obstacle:
        return provider.name, "no", provider.obstacle.whole
    hosts = invocation.endpoint_hosts(provider, os.environ)
    return provider.name, "yes", provider.shown + "".join(f" → {host}" for host in hosts)


def _provider_json(registry: Registry, provider: Provider) -> dict[str, object]:
    obstacle = provider.obstacle
    return {
        "name": provider.name,
        "status": obstacle.kind if obstacle else "usable",
        "reason": obstacle.whole if obstacle else None,
        "cli": provider.shown or None,
        "agent": registry.agent_file(provider.name),
        "source": provider.source,
        "endpoints": invocation.endpoint_hosts(provider, os.environ),
    }


def run_init(argv: list[str]) -> int:
    parser = Parser(
        "init [--force] [--out FILE]",
        "Write an entry in ~/.claude/trinity.json, and an agent file, for each agent CLI that is installed.\n"
        "They work without this: it gives you entries to edit.",
        "trinity init",
    )
    parser.add_argument("--force", action="store_true", help="also reset the commands of existing entries")
    parser.add_argument("--out", metavar="FILE", help="write an agents file instead, such as agents.local.json")
    args = parser.parse_args(argv)
    only_the_user("change the providers")
    context = App(args.db, args.agents, args.routes)
    if args.out:
        setup = providers.init_agents_file(context, args.out, args.force)
    else:
        setup = providers.init(context, args.force)
    if wants_json(args.json):
        print_json(
            {
                "config_path": setup.config_path,
                "detected": [each._asdict() for each in setup.detected],
                "missing": setup.missing,
                "mock_only": not setup.detected,
                "forced": args.force,
                "written": bool(setup.added),
                "skipped": not setup.added,
                **({} if setup.added else {"reason": _why_not(setup)}),
            }
        )
    else:
        print_text(f"Wrote {', '.join(setup.added)} to {setup.config_path}." if setup.added else _why_not(setup))
    return errors.DONE


def _why_not(setup: providers.Setup) -> str:
    if setup.detected:
        return f"{setup.config_path} is already set up. --force resets it."
    return "No agent CLI is on PATH. Install one, or run `trinity providers add NAME --cli CMD`."


def run_trust(argv: list[str]) -> int:
    parser = Parser(
        "trust [--show | --revoke]",
        "Let the commands, environment and access levels in this project's files apply, until they change.",
        "trinity trust --show",
    )
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--show", action="store_true", help="only list them")
    which.add_argument("--revoke", action="store_true", help="forget all trust in this project")
    args = parser.parse_args(argv)
    if not (args.show or args.revoke):
        only_the_user("trust a project")
    context = App(args.db, args.agents, args.routes)
    claims, top = context.registry.claims(), context.registry.config.project.top
    if args.revoke:
        trust.revoke(claims, context.project)
    elif claims and not args.show:
        trust.record(claims)
        for folder in context.registry.config.files:
            privacy.config_changed(folder)
    untrusted = trust.untrusted(claims)
    # Whole and unmasked: whatever is left out could hide anything.
    values = [json.dumps(claim.value, ensure_ascii=False) for claim in claims]
    if args.json:
        listed = [
            {"file": claim.file, "key": claim.key, "value": value, "trusted": claim not in untrusted}
            for claim, value in zip(claims, values)
        ]
        print_json({"project": top, "settings": listed})
    else:
        lines = [
            f"{'Not trusted' if claim in untrusted else 'Trusted'}: {claim.name} = {value}"
            for claim, value in zip(claims, values)
        ]
        print_text("\n".join(lines) or f"Nothing in {top} needs trust.")
    return errors.DONE
