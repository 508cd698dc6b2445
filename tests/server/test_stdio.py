import json
import subprocess
import sys

from support.files import EXAMPLES, write
from support.programs import HOPTRAIL, documents, over_stdio, until


def test_s20_stdout_holds_only_protocol_messages(store, folder):
    write(folder, {"a.md": "The pump leaks.", "broken.jsonl": "{"})
    server = subprocess.Popen(
        [*HOPTRAIL, "serve", folder, "--store", store], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )

    def send(method, **message):
        server.stdin.write(json.dumps({"jsonrpc": "2.0", "method": method, **message}) + "\n")
        server.stdin.flush()
        return json.loads(server.stdout.readline())["result"] if "id" in message else None

    def call(tool, **arguments):
        return send("tools/call", id=2, params={"name": tool, "arguments": arguments})

    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    assert "find_evidence" in send("initialize", id=1, params=hello)["instructions"]
    send("notifications/initialized")
    until(lambda: not call("status")["structuredContent"]["syncing"])
    assert documents(call("find_evidence", question="What leaks?")["structuredContent"]) == ["a.md"]
    assert call("read", id="p:00")["isError"]
    assert server.communicate(timeout=60)[0] == ""
    assert server.returncode == 0


def test_a_server_follows_its_folder_and_reports_failures(store, folder):
    write(folder, {"a.md": "first", "broken.jsonl": "{"})
    with over_stdio(store, folder, folder.with_name("missing")) as assistant:
        until(lambda: not assistant.status()["syncing"])
        assert assistant.status()["failed_files"] == 2
        write(folder, {"new/b.md": "second"})
        assert documents(until(lambda: (found := assistant.search(text="second"))["total"] and found)) == ["new/b.md"]


def test_s14_the_example_client_gets_cited_evidence_with_no_key():
    printed = subprocess.check_output([sys.executable, EXAMPLES / "client.py"], text=True)
    assert printed.count(", lines ") == 3
