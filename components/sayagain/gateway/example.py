"""The example bot as a Rasa server that lives as long as the gateway does."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sayagain.errors import InputError
from sayagain.gateway.context import RASA_TOKEN_VARIABLE

_TRAIN = "from sayagain.testing.bot import train; print(train())"


@contextmanager
def example_server(token: str) -> Iterator[str]:
    """Trains the bot unless it is cached, serves it on loopback, and gives its URL."""
    environment = {**os.environ, RASA_TOKEN_VARIABLE: token, "RASA_TELEMETRY_ENABLED": "false"}
    # In a process of its own, so that the gateway does not carry TensorFlow around.
    trained = subprocess.run(
        [sys.executable, "-c", _TRAIN], env=environment, capture_output=True, text=True
    )
    if trained.returncode:
        raise InputError(f"the example bot did not train:\n{trained.stderr[-2000:]}")
    port = free_port()
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w+") as log:
        Path(folder, "credentials.yml").write_text(json.dumps({"sayagain.rasa.VoiceInput": None}))
        command = [sys.executable, "-m", "rasa", "run", "--model", trained.stdout.splitlines()[-1]]
        command += ["--interface", "127.0.0.1", "--port", str(port)]
        command += ["--credentials", "credentials.yml"]
        rasa = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        try:
            while not _is_listening(port):
                if rasa.poll() is not None:
                    log.seek(0)
                    raise InputError(f"the example bot did not start:\n{log.read()[-2000:]}")
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            rasa.kill()
            rasa.wait()


def free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return int(listener.getsockname()[1])


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
