"""`sayagain serve` as a user starts it."""

import atexit
import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import requests

from sayagain.gateway.example import free_port
from tests.channels.live import TOKEN, clip, rasa

SAYAGAIN = [Path(sys.executable).with_name("sayagain")]
ENVIRONMENT = {name: value for name, value in os.environ.items() if "SAYAGAIN_" not in name}


@dataclass
class Gateway:
    port: int
    process: subprocess.Popen

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def post(self, call, body, kind="audio/flac", **headers):
        url = f"{self.url}/calls/{call}/turns"
        return requests.post(url, body, headers={"Content-Type": kind, **headers}, timeout=60)

    def play(self, call, *names):
        """The reply to the last of some bundled clips."""
        for name in names:
            reply = self.post(call, clip(name))
            assert reply.ok, reply.text
        return reply.json()


@contextmanager
def serve(*options, folder=None, **variables):
    port = free_port()
    command = [*SAYAGAIN, "serve", "--port", str(port), "--workers", "1", *options]
    environment = ENVIRONMENT | variables
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            assert any(line.startswith("Listening") for line in process.stdout)
            yield Gateway(port, process)
        finally:
            process.terminate()
            process.wait(60)


def replica():
    return serve("--rasa", rasa().url, "--rasa-token", TOKEN)


@cache
def gateway():
    stack = ExitStack()
    running = stack.enter_context(replica())
    atexit.register(stack.close)
    return running
