"""A bot under test that runs in a Rasa server."""

import asyncio
from collections import Counter
from typing import Any

import aiohttp

from sayagain.errors import InputError
from sayagain.repair.grammar import Grammar
from sayagain.testing.message import Message
from sayagain.testing.outcome import NoAnswer, Outcome

_TIMEOUT_SECONDS = 60
_VOICE, _REST = "/webhooks/voice/webhook", "/webhooks/rest/webhook"


class RemoteBot:
    """Uses sayagain's voice channel if the server has it, since that names the grammar."""

    def __init__(self, url: str, token: str | None) -> None:
        if not url.startswith(("http://", "https://")):
            raise InputError("the server's address must begin with http:// or https://")
        self._url = url.rstrip("/")
        self._token = {"token": token} if token else {}
        self._webhook = _VOICE
        self._events_seen: Counter[str] = Counter()

    async def send(self, sender: str, message: Message) -> Outcome:
        body = {"sender": sender, "message": message.text, "metadata": message.metadata}
        timeout = aiohttp.ClientTimeout(_TIMEOUT_SECONDS)
        async with aiohttp.ClientSession(timeout=timeout) as session:
            messages = await self._request(session, self._webhook, json=body)
            if messages is None:
                self._webhook = _REST
                messages = await self._request(session, _REST, json=body)
            if not isinstance(messages, list):
                raise NoAnswer("the server has neither the `rest` channel nor VoiceInput")
            query = {"include_events": "ALL", **self._token}
            tracker = await self._request(session, f"/conversations/{sender}/tracker", params=query)
        if tracker is None:
            raise NoAnswer("the server does not show its trackers. Start it with --enable-api")
        events = tracker["events"][self._events_seen[sender] :]
        self._events_seen[sender] += len(events)
        names = tuple(name for name in tracker["slots"] if name != "session_started_metadata")
        slots = {name: value for name in names if (value := tracker["slots"][name]) is not None}
        return Outcome(messages, events, slots, names, _grammar(messages))

    async def _request(self, session: aiohttp.ClientSession, path: str, **request: Any) -> Any:
        """The JSON answer, or None if the server has no such path."""
        method = "POST" if "json" in request else "GET"
        try:
            async with session.request(method, self._url + path, **request) as response:
                if response.status == 404:
                    return None
                if response.status in (401, 403):
                    raise NoAnswer("the server refuses access. Put its auth token in RASA_TOKEN")
                if not response.ok:
                    raise NoAnswer(f"the server answers {path} with HTTP {response.status}")
                return await response.json(content_type=None)
        except asyncio.TimeoutError:
            raise NoAnswer(f"the server did not answer within {_TIMEOUT_SECONDS} s") from None
        except aiohttp.ClientConnectionError as error:
            raise NoAnswer(f"cannot reach the server: {error}") from None
        except (aiohttp.ClientError, ValueError):
            # These errors quote the address, which holds the token.
            raise NoAnswer(f"no Rasa server answers {path} at that address") from None


def _grammar(messages: list[dict[str, Any]]) -> Grammar | None:
    return None
