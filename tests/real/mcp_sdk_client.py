"""Call every tool and read every resource with the official SDK: mcp_sdk_client.py MODE (URL | COMMAND...)."""

import asyncio
import json
import os
import subprocess
import sys
import tempfile

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client


def repository():
    folder = tempfile.mkdtemp(dir=os.getcwd())
    subprocess.run("git init -q && echo x > new.py", shell=True, cwd=folder, check=True)
    return folder


async def tour(client):
    called, progress = set(), []

    async def heard(count, total, message):
        progress.append(message)

    async def call(tool, fails=False, **arguments):
        called.add(f"trinity_{tool}")
        result = await client.call_tool(f"trinity_{tool}", arguments, progress_callback=heard)
        value = json.loads(result.content[0].text)
        assert result.is_error == fails, value
        assert result.structured_content == (value if isinstance(value, dict) and "brief" not in arguments else None)
        return value

    async def read(uri):
        return json.loads((await client.read_resource(uri)).contents[0].text)

    assert await call("latest", agent="mcp") is None
    assert await call("tasks") == []
    done = await call("dispatch", target_agent="codex", task="hello", wait=True)
    assert done["result"].endswith("hello")
    queued = await call("dispatch_auto", task="fix the parser")
    waiting = asyncio.create_task(call("status", task_id=queued["id"], wait=True))
    while not any(queued["id"] in message for message in progress):
        assert not waiting.done(), "the wait ended with no progress"
        await asyncio.sleep(0.02)
    assert (await call("worker", agent=queued["route"]["agent"]))["id"] == queued["id"]
    assert (await waiting)["status"] == "completed"
    unwanted = await call("dispatch", target_agent="codex", task="never mind")
    assert (await call("cancel", task_id=unwanted["id"]))["status"] == "cancelled"
    for action, key in (("start", "started"), ("status", "running"), ("stop", "stopped")):
        assert (await call("worker_daemon", agent="codex", action=action))[key]
    sent = await call("send", target_agent="codex", message="hello")
    assert await call("inbox", agent="codex") == [sent]
    assert (await call("skill_search", query="greet"))["skills"][0]["name"] == "greeter"
    assert "Say hello" in (await call("skill_load", skill_name="greeter"))["skill_md"]
    assert (await call("tasks", fails=True, limit=101))["error"]["code"] == -32602
    # The mock edits nothing and gives no verdict, so each of these ends without a pass.
    flow = await call("orchestrate", fails=True, task="fix the parser", cwd=repository(), reviewers=["mock"])
    proof = await call("proof", task_id=flow["primary_task"]["id"])
    assert proof["acceptance"]["status"] == flow["acceptance_status"] == "blocked"
    assert (await call("review", fails=True, cwd=repository(), providers=["mock"]))["verdict"] == "INCONCLUSIVE"
    again = await call("follow_up", action="retry", task_id=done["id"], brief=True)
    assert again["outcome"] == "completed" and again["answer"].endswith("hello")
    assert (await call("show", action="status"))["running"] == []
    assert "checkpoint" in (await call("change", fails=True, action="undo", task_id=unwanted["id"]))["error"]["message"]
    report = await call("doctor")
    assert called == {tool.name for tool in (await client.list_tools()).tools}

    found = {each.name: await read(each.uri) for each in (await client.list_resources()).resources}
    assert found == {"health": report, "recent_tasks": await call("tasks")}
    (template,) = (await client.list_resource_templates()).resource_templates
    assert await read(template.uri_template.format(task_id=done["id"])) == done


async def main(mode, first, *rest):
    headers = {"Authorization": f"Bearer {os.environ['TRINITY_MCP_TOKEN']}"}
    async with httpx2.AsyncClient(headers=headers, timeout=60) as http:
        if rest:
            target = StdioServerParameters(command=first, args=list(rest))
        else:
            target = streamable_http_client(first, http_client=http)
        async with Client(target, mode=mode, read_timeout_seconds=60) as client:
            await tour(client)
            print(client.protocol_version)


asyncio.run(main(*sys.argv[1:]))
