"""A scripted OpenAI-compatible endpoint on loopback."""

import json
import re
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DROP = object()  # Close the connection without a reply.


@dataclass
class Failure:
    status: int
    message: str = "no"


@dataclass
class Call:
    body: dict
    headers: dict

    @property
    def shape(self):
        return self.body.get("response_format", {}).get("json_schema", {}).get("name", "")

    @property
    def data(self):
        return self.body["messages"][1]["content"]

    def ids(self, *phrases):
        """The short ids of the lines that hold one of the phrases."""
        lines = re.findall(r"^([A-Z]\d+) (.*)$", self.data, re.MULTILINE)
        return [id_ for id_, line in lines if any(phrase in line for phrase in phrases)]


class Endpoint(ThreadingHTTPServer):
    """`script` maps a reply's shape to its replies in turn; the last repeats. A reply may be a function of the call."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.calls, self.script = [], {}
        self.settings = {"model": "mock", "base_url": f"http://127.0.0.1:{self.server_port}/v1", "model_retries": 0}
        self.environment = {f"HOPTRAIL_{name.upper()}": str(value) for name, value in self.settings.items()}
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client that has given up is part of several tests."""

    @property
    def shapes(self):
        return [call.shape for call in self.calls]

    def reply_to(self, call):
        self.calls.append(call)
        replies = self.script.get(call.shape, self.script.get("*", "nonsense"))
        reply = replies if not isinstance(replies, list) else replies.pop(0) if len(replies) > 1 else replies[0]
        return reply(call) if callable(reply) else reply


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = self.server.reply_to(Call(body, {name.lower(): value for name, value in self.headers.items()}))
        if reply is DROP:
            return
        status, payload = 200, reply
        if isinstance(reply, Failure):
            status, payload = reply.status, json.dumps({"error": {"message": reply.message}}).encode()
        elif not isinstance(reply, bytes):
            text = reply if isinstance(reply, str) else json.dumps(reply)
            usage = {"prompt_tokens": len(json.dumps(body["messages"])) // 4, "completion_tokens": len(text) // 4}
            payload = json.dumps({"choices": [{"message": {"content": text}}], "usage": usage}).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(payload)))
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass
