"""A real `rasa run` server on a free loopback port."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import requests

STARTUP_SECONDS = 480


@dataclass
class Server:
    url: str
    process: subprocess.Popen[bytes]
    log: Path

    def say(self, sender: str, text: str, metadata: Any = None, channel: str = "rest") -> list[str]:
        body = {"sender": sender, "message": text, "metadata": metadata}
        reply = requests.post(f"{self.url}/webhooks/{channel}/webhook", json=body, timeout=60)
        reply.raise_for_status()
        return [message["text"] for message in reply.json()]

    def events(self, sender: str) -> list[dict[str, Any]]:
        url = f"{self.url}/conversations/{sender}/tracker?include_events=ALL"
        return requests.get(url, timeout=60).json()["events"]

    def wait(self) -> None:
        deadline = time.monotonic() + STARTUP_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                if requests.get(f"{self.url}/status", timeout=5).ok:
                    return
            except (requests.ConnectionError, requests.Timeout):
                pass
            time.sleep(0.25)
        raise RuntimeError(f"Rasa did not start:\n{self.log.read_text()[-3000:]}")


def free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


@contextmanager
def rasa_server(
    model: Path,
    credentials: dict[str, Any] | None = None,
    endpoints: dict[str, Any] | None = None,
    wait: bool = True,
) -> Iterator[Server]:
    """With `wait=False`, several can start side by side; call `wait()` on each."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "credentials.yml").write_text(json.dumps(credentials or {"rest": None}))
        Path(folder, "endpoints.yml").write_text(json.dumps(endpoints or {}))
        port, log = free_port(), Path(folder, "rasa.log")
        command = [sys.executable, "-m", "rasa", "run", "--enable-api", "--model", str(model)]
        command += ["--interface", "127.0.0.1", "--port", str(port)]
        command += ["--credentials", "credentials.yml", "--endpoints", "endpoints.yml"]
        environment = {**os.environ, "RASA_TELEMETRY_ENABLED": "false", "OMP_NUM_THREADS": "1"}
        with log.open("wb") as output:
            process = subprocess.Popen(
                command, cwd=folder, env=environment, stdout=output, stderr=output
            )
        try:
            server = Server(f"http://127.0.0.1:{port}", process, log)
            if wait:
                server.wait()
            yield server
        finally:
            process.kill()
            process.wait()
