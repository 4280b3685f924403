"""A bot's custom actions, found as the action server finds them, to run in this process."""

import sys
from pathlib import Path
from typing import Any

from rasa_sdk import Action
from rasa_sdk.executor import ActionExecutor
from rasa_sdk.utils import all_subclasses

from sayagain.errors import InputError

_PACKAGE = "actions"


class LocalActions(ActionExecutor):
    """The SDK registers every subclass of Action in the process, so other bots' are left out."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        if not ((folder / _PACKAGE).is_dir() or (folder / f"{_PACKAGE}.py").is_file()):
            raise InputError(f"{folder} has no `{_PACKAGE}` package")
        # Every bot's package has the same name, so another bot's must be forgotten first.
        for name in [name for name in sys.modules if name.partition(".")[0] == _PACKAGE]:
            del sys.modules[name]
        self._of_other_bots = {kind for kind in all_subclasses(Action) if not _is_imported(kind)}
        sys.path.insert(0, str(folder))
        try:
            self.register_package(_PACKAGE)
        except SystemExit as stop:  # The SDK's answer to a failed import.
            raise InputError(f"cannot import {folder / _PACKAGE}: {stop.__context__}") from None
        finally:
            sys.path.remove(str(folder))

    def register_action(self, action: Any) -> None:
        if action not in self._of_other_bots:
            super().register_action(action)


def _is_imported(kind: type) -> bool:
    return getattr(sys.modules.get(kind.__module__), kind.__name__, None) is kind
