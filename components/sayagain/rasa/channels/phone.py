"""What the Twilio and jambonz channels share: one webhook request, one step of a call."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec
from rasa.core.agent import Agent
from rasa.core.channels.channel import CollectingOutputChannel, InputChannel, UserMessage
from rasa.shared.exceptions import InvalidConfigException
from sanic import Blueprint, response
from sanic.request import Request
from sanic.response import HTTPResponse

from sayagain.errors import InputError
from sayagain.limits import KEPT_HYPOTHESES
from sayagain.rasa.channels.http import OnMessage, RequestError, ready_agent, refusing
from sayagain.rasa.channels.state import Listening
from sayagain.rasa.component import RepetitionDetector
from sayagain.repair.grammar import Grammar
from sayagain.vendors.results import hypotheses

logger = logging.getLogger(__name__)

MAX_BODY_BYTES = 1_000_000
_ENDED = ("completed", "busy", "failed", "no-answer", "canceled")


class PhoneOptions(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    secret: str = ""
    verify_signature: bool = True
    # The webhook's public URL, where a proxy changes its path.
    url: str | None = None
    initial_message: str = "/greet"
    # The call is hung up after this many prompts in a row without an answer.
    max_silences: int = 3
    # Settings of the vendor's own verbs.
    gather: dict[str, Any] = {}
    say: dict[str, Any] = {}


@dataclass(frozen=True)
class Webhook:
    """One request, in either vendor's terms. `result` holds the recogniser's own fields."""

    call: str
    status: str
    text: str
    digits: str
    result: Mapping[str, Any]
    parties: dict[str, Any]


@dataclass(frozen=True)
class Answer:
    """What to say, and then: listen at `action`, dial a number, or with neither, hang up."""

    texts: list[str] = field(default_factory=list)
    action: str | None = None
    hints: Grammar | None = None
    dial: str | None = None


class PhoneInput(InputChannel):
    """Each call is a conversation of its own, under the vendor's id for the call."""

    content_type: str

    def __init__(self, **options: Any) -> None:
        where = f"sayagain.rasa.{type(self).__name__} in credentials.yml"
        try:
            self.options = msgspec.convert(options, PhoneOptions)
        except msgspec.ValidationError as error:
            raise InvalidConfigException(f"{where}: {error}") from None
        if self.options.verify_signature and not self.options.secret:
            raise InvalidConfigException(f"{where} needs `secret`, to verify webhook signatures")

    @classmethod
    def from_credentials(cls, credentials: dict[str, Any] | None) -> "PhoneInput":
        return cls(**(credentials or {}))

    def is_signed(self, request: Request) -> bool:
        raise NotImplementedError

    def read(self, request: Request) -> Webhook:
        raise NotImplementedError

    def write(self, answer: Answer) -> HTTPResponse:
        raise NotImplementedError

    def blueprint(self, on_new_message: OnMessage) -> Blueprint:
        routes = Blueprint(f"sayagain_{self.name()}")

        @routes.get("/")
        async def health(_: Request) -> HTTPResponse:
            return response.json({"status": "ok"})

        @routes.post("/webhook")
        @refusing
        async def receive(request: Request) -> HTTPResponse:
            self._admit(request)
            return self.write(await self._answer(request, self.read(request), on_new_message))

        return routes

    def _admit(self, request: Request) -> None:
        if len(request.body) > MAX_BODY_BYTES:
            raise RequestError(413, f"the body is over the limit of {MAX_BODY_BYTES:,} bytes")
        if not request.content_type.lower().startswith(self.content_type):
            raise RequestError(415, f"Content-Type must be {self.content_type}")
        if self.options.verify_signature and not self.is_signed(request):
            raise RequestError(403, "the webhook's signature is missing, wrong or stale")

    async def _answer(self, request: Request, hook: Webhook, on_new_message: OnMessage) -> Answer:
        if hook.status in _ENDED:
            return Answer()
        agent = ready_agent(request)
        # The count of silences travels in the action URL, which a call's first request lacks.
        counted = request.args.get("silences")
        silences = 0
        output = CollectingOutputChannel()
        if hook.text or hook.digits or counted is None:
            try:
                await on_new_message(await self._message(agent, hook, output))
            except Exception:
                # An error status would make the vendor end the call.
                logger.exception("Rasa failed on a turn of call %s", hook.call)
        else:
            silences = 1 + (int(counted) if counted in map(str, range(100)) else 0)
            if silences >= self.options.max_silences:
                return Answer()
        texts = [message["text"] for message in output.messages if message.get("text")]
        for message in output.messages:
            custom = message.get("custom")
            if isinstance(custom, dict) and (custom.get("dial") or custom.get("hangup")):
                return Answer(texts, dial=str(custom.get("dial") or "") or None)
        state = await Listening.of(agent, hook.call)
        action = f"{(self.options.url or request.path).partition('?')[0]}?silences={silences}"
        return Answer(texts or state.last_words(), action, state.hints())

    async def _message(
        self, agent: Agent, hook: Webhook, output: CollectingOutputChannel
    ) -> UserMessage:
        metadata: dict[str, Any]
        if hook.digits:
            text, metadata = hook.digits, {"keypad": True}
        elif hook.text:
            # The detector drops a secret's hypotheses itself, which spares fetching the tracker.
            screened = RepetitionDetector.loaded(agent.model_id) is not None
            private = not screened and (await Listening.of(agent, hook.call)).private
            text, metadata = hook.text, {} if private else _evidence(hook.result)
        else:
            text, metadata = self.options.initial_message, hook.parties
        return UserMessage(text, output, hook.call, input_channel=self.name(), metadata=metadata)


def _evidence(result: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return {"nbest": list(msgspec.to_builtins(hypotheses(result)[:KEPT_HYPOTHESES]))}
    except InputError as error:
        logger.warning("sayagain ignores this turn's recognition result: %s", error)
        return {}
