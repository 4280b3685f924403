"""jambonz's `gather`, with the engine's whole N-best list passed in and hints sent out."""

import hmac
import time
from typing import Annotated, Any

import msgspec
from sanic import response
from sanic.request import Request
from sanic.response import HTTPResponse

from sayagain.gateway.access import same_secret
from sayagain.rasa.channels.http import json_body
from sayagain.rasa.channels.phone import Answer, PhoneInput, Webhook
from sayagain.repair.grammar import Grammar
from sayagain.turn import Turn
from sayagain.vendors import hints
from sayagain.vendors.results import hypotheses

# As in jambonz's own client library.
SIGNATURE_SECONDS = 300
_GATHER: dict[str, Any] = {
    "input": ["speech", "digits"],
    "timeout": 10,
    "finishOnKey": "#",
    "interDigitTimeout": 3,
}


class _Alternative(msgspec.Struct):
    transcript: str | None = None
    confidence: Any = None


class _Speech(msgspec.Struct):
    alternatives: list[_Alternative] = []
    vendor: Any = None


class _Body(msgspec.Struct):
    call_sid: Annotated[str, msgspec.Meta(min_length=1)]
    call_status: str = ""
    speech: _Speech | None = None
    digits: str | None = None
    caller: Any = msgspec.field(default=None, name="from")
    to: Any = None


class JambonzInput(PhoneInput):
    """Its `secret` is the account's webhook secret."""

    content_type = "application/json"

    @classmethod
    def name(cls) -> str:
        return "jambonz"

    def is_signed(self, request: Request) -> bool:
        header = request.headers.get("Jambonz-Signature", "")
        parts = [part.strip().partition("=") for part in header.split(",")]
        signed_at = next((value for key, _, value in parts if key == "t"), "")
        if not signed_at.isdecimal() or abs(time.time() - float(signed_at)) > SIGNATURE_SECONDS:
            return False
        signed = f"{signed_at}.".encode() + request.body
        expected = hmac.new(self.options.secret.encode(), signed, "sha256").hexdigest()
        return any(key == "v1" and same_secret(value, expected) for key, _, value in parts)

    def read(self, request: Request) -> Webhook:
        body = json_body(request, _Body)
        speech = body.speech or _Speech()
        result = {"speech": msgspec.to_builtins(speech)}
        # jambonz's own transcript is punctuated, but can be empty where the engine's list is not.
        texts = ((entry.transcript or "").strip() for entry in speech.alternatives)
        return Webhook(
            call=body.call_sid,
            status=body.call_status,
            text=next(filter(None, texts), "") or Turn(nbest=hypotheses(result)).text,
            digits=body.digits or "",
            result=result,
            parties={"from": body.caller, "to": body.to},
        )

    def write(self, answer: Answer) -> HTTPResponse:
        say = self.options.say | {"text": " ".join(answer.texts)}
        if answer.action:
            gather = {"verb": "gather", **_GATHER, **self.options.gather}
            gather["actionHook"] = answer.action
            if answer.texts:
                gather["say"] = say
            if answer.hints:
                gather["recognizer"] = _recognizer(answer.hints, gather.get("recognizer", {}))
            return response.json([gather])
        verbs: list[dict[str, Any]] = [{"verb": "say", **say}] if answer.texts else []
        if answer.dial:
            verbs.append({"verb": "dial", "target": [{"type": "phone", "number": answer.dial}]})
        return response.json([*verbs, {"verb": "hangup"}])


def _recognizer(grammar: Grammar, own: dict[str, Any]) -> dict[str, Any]:
    """The owner's settings, or else the application's engine, with the hints."""
    sent = hints.jambonz(grammar)
    recognizer = {"vendor": "default", **sent, **own, "hints": sent["hints"]}
    deepgram = own.get("deepgramOptions", {})
    # jambonz turns hints into Deepgram's older `keywords`, which Nova-3 does not take.
    if str(deepgram.get("model") or own.get("model")).startswith("nova-3"):
        recognizer["deepgramOptions"] = deepgram | {"keyterms": hints.deepgram(grammar)["keyterms"]}
        recognizer["hints"] = []
    return recognizer
