"""Which bot a test talks to."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Protocol

from sayagain.errors import InputError
from sayagain.rasa import require_rasa
from sayagain.rasa.project import Project
from sayagain.repair.grammar import Grammar
from sayagain.testing.bot import train, without_sayagain
from sayagain.testing.message import Message
from sayagain.testing.outcome import Outcome


class Connection(Protocol):
    async def send(self, sender: str, message: Message) -> Outcome: ...

    async def grammar(self, sender: str) -> Grammar | None: ...


@dataclass(frozen=True, kw_only=True)
class Target:
    """A running `server`, a trained `model`, or else the bot's folder, which is then trained."""

    bot: Path | None = None
    model: Path | None = None
    actions: str | None = None
    server: str | None = None
    # Whether to train the bot with sayagain taken out of its config.
    stock: bool = False

    def __post_init__(self) -> None:
        if self.server and (self.bot or self.model or self.actions):
            raise InputError("a server runs its own bot, model and actions: name one or the other")
        if self.stock and self.server:
            raise InputError("to compare servers, give a second --server: the bot without sayagain")
        if self.stock and self.model:
            raise InputError("comparing trains the bot twice, so it takes no model")

    def connect(self, test: Path) -> Connection:
        """Without a `bot`, it is the one in whose folder the test lies, or the working folder's."""
        if self.server:
            return _connect(self, Path())
        around = (folder for folder in test.resolve().parents if _is_bot(folder))
        return _connect(self, (self.bot or next(around, Path())).resolve())


@cache
def _connect(target: Target, folder: Path) -> Connection:
    if target.server:
        from sayagain.testing.remote import RemoteBot

        return RemoteBot(target.server)
    from sayagain.testing.local import LocalBot

    require_rasa("test")
    if target.model:
        model = _newest(target.model)
    elif target.stock:
        model = train(folder, config=without_sayagain(Project(folder).config.read_text("utf-8")))
    else:
        model = train(folder)
    return LocalBot(model, folder, target.actions)


def _is_bot(folder: Path) -> bool:
    try:
        Project(folder)
    except InputError:
        return False
    return True


def _newest(path: Path) -> Path:
    models = [path] if path.is_file() else list(path.glob("*.tar.gz"))
    if not models:
        raise InputError(f"there is no Rasa model at {path}")
    return max(models, key=lambda model: model.stat().st_mtime)
