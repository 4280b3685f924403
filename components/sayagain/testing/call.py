"""One call to a bot under test."""

from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import uuid4

from sayagain.errors import InputError
from sayagain.testing.expectations import differences
from sayagain.testing.files import as_step
from sayagain.testing.message import as_message
from sayagain.testing.outcome import Outcome
from sayagain.testing.script import Script, ScriptedTurn
from sayagain.testing.target import Connection
from sayagain.testing.transcript import failure, transcript


class Mismatch(AssertionError):
    """A turn did not go as expected. The message shows the call and the evidence."""


class ScriptedCall:
    """A new caller. Audio files are looked for in `folder`."""

    def __init__(self, bot: Connection, folder: Path = Path()) -> None:
        self.sender = f"sayagain-test-{uuid4().hex}"
        self.turns: list[tuple[str, Outcome]] = []
        self._bot, self._folder = bot, folder

    async def say(self, *heard: str | dict[str, Any], **keys: Any) -> Outcome:
        """Sends one turn's hypotheses, best first. `keys` are those of a turn in a file."""
        __tracebackhide__ = True
        if heard:
            keys["heard"] = heard[0] if len(heard) == 1 and isinstance(heard[0], str) else heard
        if isinstance(keys.get("audio"), Path):
            keys["audio"] = str(keys["audio"])
        return await self.take(as_step(keys))

    async def take(self, step: ScriptedTurn) -> Outcome:
        """Sends the turn and checks the reply."""
        __tracebackhide__ = True
        outcome = replace(await self.send(step), grammar=await self._bot.grammar(self.sender))
        self.turns[-1] = self.turns[-1][0], outcome
        if found := differences(step, outcome):
            raise Mismatch(f"turn {len(self.turns) - 1} differs\n\n{failure(self.turns, found)}")
        return outcome

    async def send(self, step: ScriptedTurn) -> Outcome:
        """Sends the turn, and neither checks the reply nor asks for the next grammar."""
        message = as_message(step, self._folder, self.turns[-1][1].grammar if self.turns else None)
        outcome = await self._bot.send(self.sender, message)
        self.turns.append((message.label, outcome))
        return outcome

    def __str__(self) -> str:
        return transcript(self.turns)


async def play(script: Script, file: Path, bot: Connection) -> list[Outcome]:
    """Stops at the first turn that differs, since the later ones then answer other questions."""
    call = ScriptedCall(bot, file.parent)
    for step, line in zip(script.steps, script.lines, strict=True):
        try:
            await call.take(step)
        except (Mismatch, InputError) as error:
            raise type(error)(f"{file}:{line}: {error}") from None
    return [outcome for _, outcome in call.turns]
