"""A stock form bot for a corpus, written from its `train` part and its list of values."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from sayagain.call import Call
from sayagain.dialogue.reply import reply_in
from sayagain.rasa.install import plan_install
from sayagain.rasa.project import Project

EXAMPLES_PER_INTENT = 150
CONFIG = """\
recipe: default.v1
assistant_id: corpus
language: en
pipeline:
  - name: WhitespaceTokenizer
  - name: CountVectorsFeaturizer
  - name: LogisticRegressionClassifier
  - name: RegexEntityExtractor
policies:
  - name: RulePolicy
"""
# Each slot has a form that reads the value back, and asks again after a "no".
VALIDATOR = """
class Validate_{slot}(FormValidationAction):
    def name(self):
        return "validate_{slot}_form"

    def validate_{slot}(self, value, *_):
        return {{"{slot}": value}}

    def validate_{slot}_ok(self, right, *_):
        return {{"{slot}_ok": True}} if right else {{"{slot}_ok": None, "{slot}": None}}
"""


def write_bot(folder: Path, train: Iterable[Call], values: Mapping[str, list[str]]) -> None:
    """A slot with values is filled from entities, one without from the caller's whole text."""
    examples = _examples(train, values)
    starts = [f"ask_{slot}" for slot in values]
    domain: dict[str, Any] = defaultdict(dict, version="3.1", intents=[*examples, *starts])
    domain["entities"] = [slot for slot in values if values[slot]]
    domain["actions"] = [f"validate_{slot}_form" for slot in values]
    domain["forms"]["whole_call"] = {"required_slots": list(values)}
    domain["responses"]["utter_default"] = [{"text": "Sorry, I did not understand."}]
    domain["responses"]["utter_done"] = [{"text": "Thank you."}]
    rules: list[dict[str, Any]] = []
    for slot in values:
        form = f"{slot}_form"
        domain["forms"][form] = {"required_slots": [slot, f"{slot}_ok"]}
        domain["slots"] |= _slots(slot, form, listed=bool(values[slot]))
        domain["responses"][f"utter_ask_{slot}"] = [{"text": f"Which {slot} would you like?"}]
        domain["responses"][f"utter_ask_{slot}_ok"] = [{"text": f"{{{slot}}}, is that right?"}]
        start = [{"intent": f"ask_{slot}"}, {"action": form}, {"active_loop": form}]
        finish = [{"action": form}, {"active_loop": None}, {"action": "utter_done"}]
        rules.append({"rule": f"start {form}", "steps": start})
        rules.append({"rule": f"end {form}", "condition": [{"active_loop": form}], "steps": finish})
    nlu = [{"intent": name, "examples": _block(texts)} for name, texts in examples.items()]
    nlu += [
        {"lookup": slot, "examples": _longest_first(values[slot])} for slot in domain["entities"]
    ]
    (folder / "data").mkdir()
    (folder / "config.yml").write_text(CONFIG)
    (folder / "domain.yml").write_text(_yaml(domain))
    (folder / "data/nlu.yml").write_text(_yaml({"version": "3.1", "nlu": nlu}))
    (folder / "data/rules.yml").write_text(_yaml({"version": "3.1", "rules": rules}))
    validators = "".join(VALIDATOR.format(slot=slot) for slot in values)
    (folder / "actions.py").write_text(f"from rasa_sdk import FormValidationAction\n{validators}")
    plan_install(Project(folder)).carry_out()


def _slots(slot: str, form: str, listed: bool) -> dict[str, Any]:
    def while_asking(name: str, *forms: str) -> dict[str, Any]:
        return {"conditions": [{"active_loop": loop, "requested_slot": name} for loop in forms]}

    value = {"type": "from_text", **while_asking(slot, form, "whole_call")}
    answers = [
        {"type": "from_intent", "intent": intent, "value": yes, **while_asking(f"{slot}_ok", form)}
        for intent, yes in (("affirm", True), ("deny", False))
    ]
    mappings = [{"type": "from_entity", "entity": slot} if listed else value]
    return {
        slot: {"type": "any", "mappings": mappings},
        f"{slot}_ok": {"type": "any", "mappings": answers},
    }


def _examples(train: Iterable[Call], values: Mapping[str, list[str]]) -> dict[str, list[str]]:
    found: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for slot, known in values.items():
        found["inform"] |= {f"[{value}]({slot})": None for value in known[:5]}
    for call in train:
        for turn, truth in zip(call.turns, call.truth, strict=True):
            if truth and truth.text and truth.text[0].isalpha():
                reply = reply_in(truth.text, turn.language)
                opening = "deny" if reply.refuses else "affirm" if reply.assents else None
                informs = any(value != "dontcare" for value in truth.values.values()) or (
                    turn.bot and values.get(turn.bot.asks or "") == []
                )
                found[opening or ("inform" if informs else "other")][truth.text] = None
    return {intent: list(texts)[:EXAMPLES_PER_INTENT] for intent, texts in found.items()}


def _longest_first(values: list[str]) -> str:
    """So that Rasa's pattern finds "north american" before "north"."""
    return _block(sorted(values, key=len, reverse=True))


def _block(lines: Iterable[str]) -> str:
    return "".join(f"- {line}\n" for line in lines)


def _yaml(document: Mapping[str, Any]) -> str:
    """One top-level key a line, which is how Rasa tells what a file holds."""
    return "".join(f"{key}: {json.dumps(value)}\n" for key, value in document.items())
