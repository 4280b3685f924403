"""A bot's custom actions, run in this process instead of in an action server."""

import inspect
import sys
from json import dumps, loads
from pathlib import Path
from typing import Any

from rasa.utils.endpoints import ClientResponseError, EndpointConfig
from rasa_sdk import Action
from rasa_sdk.executor import ActionExecutor
from rasa_sdk.interfaces import ActionExecutionRejection

from sayagain.errors import InputError

_PACKAGE = "actions"


class LocalActions(EndpointConfig):
    """Answers Rasa's calls with the SDK's own executor, through JSON as a server would."""

    def __init__(self, folder: Path) -> None:
        super().__init__(url=f"{folder}/{_PACKAGE}")
        if not ((folder / _PACKAGE).is_dir() or (folder / f"{_PACKAGE}.py").is_file()):
            raise InputError(f"{folder} has no `{_PACKAGE}` package")
        self._executor = ActionExecutor()
        # Every bot's package has the same name, so another bot's must be forgotten first.
        for name in _imported():
            del sys.modules[name]
        sys.path.insert(0, str(folder))
        try:
            self._executor._import_submodules(_PACKAGE)
        finally:
            sys.path.remove(str(folder))
        for name in _imported():
            for _, member in inspect.getmembers(sys.modules[name], _is_custom_action):
                self._executor.register_action(member)

    async def request(self, *_: Any, json: Any = None, **__: Any) -> Any:
        try:
            return loads(dumps(await self._executor.run(loads(dumps(json)))))
        except ActionExecutionRejection as rejection:
            body = dumps({"action_name": rejection.action_name, "error": rejection.message})
            raise ClientResponseError(400, "Bad Request", body) from None


def _imported() -> list[str]:
    return [name for name in sys.modules if name.partition(".")[0] == _PACKAGE]


def _is_custom_action(member: object) -> bool:
    return (
        inspect.isclass(member)
        and issubclass(member, Action)
        and not inspect.isabstract(member)
        and not member.__module__.startswith("rasa_sdk.")
    )
