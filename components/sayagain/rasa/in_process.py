"""Rasa as a library: training a bot, and running it inside this process."""

import json
import os
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

from rasa.core.agent import Agent
from rasa.core.channels.channel import UserMessage
from rasa.core.tracker_store import InMemoryTrackerStore
from rasa.model_training import train
from rasa.shared.core.domain import Domain
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.exceptions import RasaException
from rasa.utils.endpoints import ClientResponseError, EndpointConfig
from rasa_sdk.interfaces import ActionExecutionRejection

from sayagain.errors import InputError

RunAction = Callable[[dict[str, Any]], Awaitable[Any]]


def train_model(domain: Path, config: Path, data: Path, output: Path) -> Path | None:
    # Rasa's own cache would leave a `.rasa` folder in the working directory.
    with patch.dict(os.environ, RASA_MAX_CACHE_SIZE="0"):
        try:
            model = train(str(domain), str(config), str(data), str(output)).model
        except RasaException as error:
            raise InputError(str(error)) from error
    return Path(model) if model else None


def load_agent(model: Path, actions: RunAction | str | None, tracker_store: Any = None) -> Agent:
    """`actions` is an action server's URL, or a function that answers in its place."""
    endpoint = _LocalEndpoint(actions) if callable(actions) else actions and EndpointConfig(actions)
    store = tracker_store or _MemoryStore()
    return Agent.load(model, action_endpoint=endpoint, tracker_store=store)


async def handle(agent: Agent, sender: str, text: str, **fields: Any) -> list[dict[str, Any]]:
    return await agent.handle_message(UserMessage(text, sender_id=sender, **fields)) or []


class _LocalEndpoint(EndpointConfig):
    """Calls a function where Rasa would call an action server, through JSON as a server would."""

    def __init__(self, run_action: RunAction) -> None:
        super().__init__(url="actions")
        self._run_action = run_action

    async def request(self, *_: Any, **request: Any) -> Any:
        try:
            answer = await self._run_action(json.loads(json.dumps(request["json"])))
        except ActionExecutionRejection as rejection:
            body = json.dumps({"action_name": rejection.action_name, "error": rejection.message})
            raise ClientResponseError(400, "Bad Request", body) from None
        return json.loads(json.dumps(answer))


class _MemoryStore(InMemoryTrackerStore):
    """Remembers the last full tracker that it rebuilt, since a test reads each one twice.

    Rasa itself goes through `retrieve`, so it still works on a copy that has been through JSON.
    """

    def __init__(self) -> None:
        super().__init__(Domain.empty())
        self._last: tuple[str | None, DialogueStateTracker | None] = None, None

    async def retrieve_full_tracker(self, sender_id: str) -> DialogueStateTracker | None:
        if (saved := self.store.get(sender_id)) is not self._last[0]:
            self._last = saved, await super().retrieve_full_tracker(sender_id)
        return self._last[1]
