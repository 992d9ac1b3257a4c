"""`doctor`."""

from __future__ import annotations

from trinity import errors
from trinity.admin.doctor import checkup
from trinity.admin.doctor.check import DoctorCheck, report_json
from trinity.app import App
from trinity.cli.arguments import Parser
from trinity.cli.output import print_json, print_text, wants_json


def run_doctor(argv: list[str]) -> int:
    parser = Parser(
        "doctor [--live] [--scan-root DIR] [--runtime-root DIR] [--retired-port N]",
        "Check the bus, the config, the routes and the agents. Exits 1 if anything is unhealthy.",
        "trinity doctor --live --scan-root .",
    )
    parser.add_argument("--live", action="store_true", help="ask every usable provider a question")
    parser.add_argument("--scan-root", metavar="DIR", help="look for secrets in what would be published")
    parser.add_argument("--runtime-root", metavar="DIR", help="check a deployed runtime folder")
    parser.add_argument("--retired-port", type=int, action="append", default=[], metavar="N", help="must be closed")
    parser.add_argument("--onboarding", action="store_true", help="count only the checks that block all use")
    args = parser.parse_args(argv)
    if "" in (args.scan_root, args.runtime_root):
        parser.error("a folder's name cannot be empty")
    extras = checkup.DoctorOptions(
        args.scan_root, args.runtime_root, tuple(args.retired_port), args.live, args.onboarding
    )
    with App(args.db, args.agents, args.routes) as context:
        report = checkup.run(context, extras)
    if wants_json(args.json):
        print_json(report_json(report, private=True))
    else:
        print_text("\n".join([*map(_lines, report.checks), "", "Healthy." if report.healthy else "Unhealthy."]))
    return errors.DONE if report.healthy else errors.FAILED


def _lines(check: DoctorCheck) -> str:
    detail = check.detail if isinstance(check.detail, str) else "".join(f"\n     {line}" for line in check.detail)
    hint = "" if check.ok else f"\n   → {check.hint} {check.private}".rstrip()
    return f"{'✅' if check.ok else '❌'} {check.name}: {detail}{hint}"
