"""A REST channel that takes audio, and keeps it out of the tracker."""

import asyncio
import logging
import os
from typing import Any

import msgspec
from rasa.core.agent import Agent
from rasa.core.channels.channel import CollectingOutputChannel, UserMessage
from rasa.core.channels.rest import RestInput
from sanic import Blueprint, Sanic, response
from sanic.request import Request
from sanic.response import HTTPResponse

from sayagain.errors import InputError
from sayagain.gateway.access import bears
from sayagain.gateway.context import RASA_TOKEN_VARIABLE, VERSION
from sayagain.rasa.channels.http import OnMessage, Refusal, json_body, ready_agent, refusing
from sayagain.rasa.channels.state import CallState, verdict_on
from sayagain.rasa.component import RepetitionDetector
from sayagain.speech.fields import SOUND_FIELDS, sound_from

logger = logging.getLogger(__name__)


class _Message(msgspec.Struct):
    message: str
    sender: str | int | None = None
    metadata: dict[str, Any] | None = None


class _ContextRequest(msgspec.Struct):
    sender: str
    version: int


class VoiceInput(RestInput):
    """Rasa's REST channel at /webhooks/voice/webhook, plus two routes for `sayagain serve`.

    Those two stay shut unless `token` or SAYAGAIN_RASA_TOKEN is set.
    """

    def __init__(self, token: str | None = None) -> None:
        self._token = str(token or os.environ.get(RASA_TOKEN_VARIABLE, ""))

    @classmethod
    def name(cls) -> str:
        return "voice"

    @classmethod
    def from_credentials(cls, credentials: dict[str, Any] | None) -> "VoiceInput":
        return cls(**(credentials or {}))

    def blueprint(self, on_new_message: OnMessage) -> Blueprint:
        async def hear(message: UserMessage) -> None:
            await _replace_audio(self._app.ctx.agent, message)
            await on_new_message(message)

        routes = super().blueprint(hear)

        @routes.listener("before_server_start")
        async def remember(app: Sanic, _: object) -> None:
            self._app = app

        @routes.listener("after_server_start")
        async def warm_up(app: Sanic, _: object) -> None:
            if component := RepetitionDetector.loaded(app.ctx.agent.model_id):
                component.front_end.warm_up()

        @routes.middleware("request")
        @refusing
        async def check(request: Request) -> None:
            if request.method == "POST" and request.path.endswith("/webhook"):
                json_body(request, _Message)

        @routes.post("/context")
        @refusing
        async def context(request: Request) -> HTTPResponse:
            self._admit(request)
            body = json_body(request, _ContextRequest)
            if body.version != VERSION:
                raise InputError("the gateway and this server have different sayagain versions")
            state = await CallState.of(ready_agent(request), body.sender)
            return _json(state.context())

        @routes.post("/turn")
        @refusing
        async def turn(request: Request) -> HTTPResponse:
            self._admit(request)
            body, agent = json_body(request, _Message), ready_agent(request)
            output = CollectingOutputChannel()
            message = UserMessage(
                body.message, output, body.sender, input_channel=self.name(), metadata=body.metadata
            )
            await _replace_audio(agent, message)
            await on_new_message(message)
            verdict = await verdict_on(agent, message.sender_id, message.message_id)
            return _json({"messages": output.messages, "verdict": verdict})

        return routes

    def _admit(self, request: Request) -> None:
        if not (self._token and bears(request.headers.get("Authorization"), self._token)):
            raise Refusal(401, "the gateway's token is missing or wrong")


async def _replace_audio(agent: Agent, message: UserMessage) -> None:
    """Puts a packed `sound` in place of audio or posteriors, before Rasa copies the metadata."""
    metadata = message.metadata or {}
    given = {field: metadata.pop(field) for field in SOUND_FIELDS if field in metadata}
    try:
        component = RepetitionDetector.loaded(agent.model_id)
        # The detector takes the sound out again, and drops that of a sensitive answer. An
        # `/intent` message was not spoken.
        if given and component and not (message.text or "").startswith("/"):
            sound = await asyncio.to_thread(sound_from, given, component.front_end)
            if sound:
                metadata["sound"] = sound.pack()
    except InputError as error:
        logger.warning("sayagain ignores this turn's sound: %s", error)
    except Exception:
        logger.exception("sayagain failed on this turn's sound, and the turn goes on without it")


def _json(data: Any) -> HTTPResponse:
    return response.raw(msgspec.json.encode(data), content_type="application/json")
