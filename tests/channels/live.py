"""One real Rasa server with every channel, shared by the tests of channels and of the gateway."""

import atexit
import shutil
import tempfile
import uuid
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from ruamel.yaml import YAML

from sayagain.gateway.app import PAGE
from sayagain.testing.bot import EXAMPLE, train
from tests.bot.servers import rasa_server

TOKEN = "gateway-token"
SECRET = "webhook-secret"
CREDENTIALS = {
    "rest": None,
    "sayagain.rasa.VoiceInput": {"token": TOKEN},
    "sayagain.rasa.TwilioInput": {"secret": SECRET, "initial_message": "/find_bus"},
    "sayagain.rasa.JambonzInput": {"secret": SECRET, "initial_message": "/find_bus"},
}
FORMATS = {"audiocodes": "audiocodes", "bridge": "azure"}
ENDPOINTS = {"nlg": {"type": "sayagain.rasa.HintedResponses", "formats": FORMATS}}
# What the example bot lacks: a secret to ask for, and a call to hand over or end.
EXTRAS = {
    "pin": {"text": "What is your PIN?"},
    "transfer": {"text": "One moment <please>.", "custom": {"dial": "+15550100"}},
    "leave": {"text": "Bye.", "custom": {"hangup": True}},
}


@cache
def rasa():
    """Rasa takes half a minute to start, so one server lasts for the whole run."""
    stack = ExitStack()
    atexit.register(stack.close)
    return stack.enter_context(rasa_server(_model(), CREDENTIALS, ENDPOINTS))


def _model():
    yaml = YAML(typ="safe")
    domain, rules = yaml.load(EXAMPLE / "domain.yml"), []
    domain["slots"]["pin"] = {"type": "any", "mappings": []}
    for name, response in EXTRAS.items():
        domain["intents"].append(name)
        domain["responses"][f"utter_ask_{name}"] = [response]
        rules.append({"rule": name, "steps": [{"intent": name}, {"action": f"utter_ask_{name}"}]})
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copytree(EXAMPLE / "data", folder / "data")
        shutil.copy(EXAMPLE / "config.yml", folder)
        yaml.dump(domain, folder / "domain.yml")
        yaml.dump({"version": "3.1", "rules": rules}, folder / "data/extras.yml")
        return train(folder)


def new_call():
    return uuid.uuid4().hex


def clip(name):
    return (PAGE / "clips" / f"{name}.flac").read_bytes()


def user_events(call):
    """The caller's own messages, without those that the repair policy adds."""
    events = [event for event in rasa().events(call) if event["event"] == "user"]
    return [e for e in events if not e["parse_data"].get("sayagain", {}).get("injected")]
