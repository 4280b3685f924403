"""Bots with sayagain added, and calls to them."""

import itertools
import json
import shutil
from pathlib import Path

from ruamel.yaml import YAML

from sayagain.rasa.install import plan_install
from sayagain.rasa.project import Project
from sayagain.testing.bot import Bot, BotReply

BOTS = Path(__file__).parent / "bots"
_senders = (f"caller-{number}" for number in itertools.count())


def installed(name: str, folder: Path) -> Path:
    """A copy of a stock bot, after `sayagain init`."""
    install(shutil.copytree(BOTS / name, folder / name))
    return folder / name


def install(folder: Path) -> None:
    plan_install(Project(folder)).carry_out()


def configured(folder: Path, **options: dict | None) -> str:
    """The bot's config with options for components, named by class; None removes one."""
    config = YAML(typ="safe").load(folder / "config.yml")
    for key in "pipeline", "policies":
        chosen = ((e, options.get(e["name"].rpartition(".")[2], {})) for e in config[key])
        config[key] = [entry | extra for entry, extra in chosen if extra is not None]
    return json.dumps(config)


class Call:
    """One caller. A line is what the recogniser heard: "first hypothesis | second"."""

    def __init__(self, bot: Bot, sender: str | None = None) -> None:
        self.bot = bot
        self.sender = sender or next(_senders)
        self.replies: list[BotReply] = []

    async def say(self, *lines: str) -> BotReply:
        for line in lines:
            await self.send(*message(line))
        return self.replies[-1]

    async def send(self, text: str, metadata: dict | None = None) -> BotReply:
        self.replies.append(await self.bot.say(self.sender, text, metadata))
        return self.replies[-1]

    async def events(self) -> list[dict]:
        return await self.bot.events(self.sender)


def message(line: str) -> tuple[str, dict | None]:
    texts = [text.strip() for text in line.split("|")]
    nbest = [{"text": text} for text in texts]
    return next(filter(None, texts), ""), {"nbest": nbest} if len(texts) > 1 else None
