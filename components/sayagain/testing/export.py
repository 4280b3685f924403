"""A replayed call as a conversation test."""

import re
from collections.abc import Iterator, Sequence

from sayagain.call import Call
from sayagain.testing.script import VERSION
from sayagain.turn import Hypothesis, Turn
from sayagain.verdict import Verdict

_PLAIN = re.compile(r"(?!(?i:null)$)\w([\w '.-]*[\w.])?")


def as_test(call: Call, verdicts: Sequence[Verdict]) -> str:
    """Expects each turn's zone. The bot's words are comments: they are often what needs fixing."""
    lines = [f"version: {VERSION}", "calls:", f"  - name: {_scalar(call.id)}", "    turns:"]
    for turn, verdict in zip(call.turns, verdicts, strict=True):
        if turn.bot and turn.bot.text:
            lines.append(f"      # bot: {_one_line(turn.bot.text)}")
        first, *rest = _keys(turn, verdict)
        lines += [f"      - {first}", *(f"        {line}" for line in rest)]
    return "\n".join(lines) + "\n"


def _keys(turn: Turn, verdict: Verdict) -> Iterator[str]:
    if not (turn.spoken or turn.text):
        yield 'keypad: "0000"  # A stand-in: the log withholds this answer.'
    elif not turn.spoken:
        yield f"{'heard' if turn.text.startswith('/') else 'keypad'}: {_scalar(turn.text)}"
    elif any(entry.score is not None for entry in turn.nbest):
        yield "heard:"
        yield from (f"  - {_scored(entry)}" for entry in turn.nbest)
    elif len(turn.nbest) > 1:
        yield f"heard: [{', '.join(_scalar(entry.text) for entry in turn.nbest)}]"
    else:
        yield f"heard: {_scalar(turn.text)}"
    if turn.sound:
        yield f'metadata: {{sound: "{turn.sound.pack()}"}}'
    if turn.spoken:
        yield f"verdict: {verdict.zone}"


def _scored(entry: Hypothesis) -> str:
    text = _scalar(entry.text)
    return text if entry.score is None else f"{{text: {text}, score: {entry.score!r}}}"


def _scalar(text: str) -> str:
    if _PLAIN.fullmatch(text):
        return text
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in escaped) + '"'


def _one_line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text).strip()
