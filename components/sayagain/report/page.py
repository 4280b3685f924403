"""The replay as one self-contained HTML page."""

import base64
import hashlib
import io
import re
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any, BinaryIO

import jinja2
import msgspec
from markupsafe import Markup

from sayagain.call import Call
from sayagain.detect.file import load_model
from sayagain.logs.call_log import as_logged
from sayagain.report.mishearings import mishearings
from sayagain.report.pictures import pictures
from sayagain.report.settings import Settings
from sayagain.report.showcase import KeptCall, replay_again
from sayagain.report.summary import counted
from sayagain.report.tally import Tally, template
from sayagain.text.phrase import phrase
from sayagain.text.reading import worth_reading
from sayagain.verdict import Verdict

_RANKED = 50
_WORD = re.compile(r"[^\W_]+")
_AUDIO_BYTES = 30_000_000
_AUDIO_RATE = 8000


def write_page(
    file: BinaryIO, tally: Tally, kept: list[KeptCall], settings: Settings, problems: int
) -> None:
    """Each call and clip is a block of its own, which the browser parses only when it is shown."""
    detector = settings.detector()
    scores = load_model(settings.model).scores
    index: list[dict[str, Any]] = []
    audio = _AudioBudget(_AUDIO_BYTES if settings.audio else 0)

    def blocks() -> Iterator[tuple[str, Markup]]:
        replayed = replay_again([(one.score.id, one.raw) for one in kept], settings)
        for number, (call, verdicts) in enumerate(replayed):
            index.append(_index_entry(call, verdicts))
            details = {
                "log": as_logged(call),
                "verdicts": verdicts,
                "matched": [_matched_words(call, verdict) for verdict in verdicts],
                "pictures": [pictures(call.turns, verdict, scores) for verdict in verdicts],
            }
            yield f"call-{number}", _json_block(details)
            for turn, path in enumerate(call.audio):
                if path and (clip := audio.embed(path)):
                    yield f"audio-{number}-{turn}", _json_block(clip)
        overview = {
            "calls": index,
            "histogram": tally.histogram,
            "expectedRepeats": tally.expected_repeats,
            "threshold": detector.threshold,
            "gray": detector.gray,
            "window": detector.window,
            "audioLeftOut": audio.left_out,
        }
        yield "overview", _json_block(overview)

    script = "\n".join(_asset(name) for name in ("dom.js", "plots.js", "marks.js", "calls.js"))
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["counted"] = counted
    page = environment.from_string(_asset("page.html")).generate(
        tally=tally,
        ranked=_RANKED,
        shown=len(kept),
        problems=problems,
        blocks=blocks(),
        style=Markup(_asset("page.css")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    file.writelines(part.encode() for part in page)


def _index_entry(call: Call, verdicts: list[Verdict]) -> dict[str, Any]:
    """What the list of calls shows, and is searched and filtered by."""
    repeats = [verdict for verdict in verdicts if verdict.repeats is not None]
    blamed = [bot for one in repeats if (bot := call.turns[one.repeats or 0].bot)]
    return {
        "id": call.id,
        "zones": "".join("r" if one.repeats is not None else one.zone[0] for one in verdicts),
        "repeats": len(repeats),
        "text": " ".join(dict.fromkeys(turn.text.lower() for turn in call.turns)),
        "heard": sorted({heard for heard, _ in mishearings(call.turns, repeats)}),
        "prompt": sorted({template(bot) for bot in blamed}),
        "slot": sorted({bot.asks for bot in blamed if bot.asks}),
    }


def _matched_words(call: Call, verdict: Verdict) -> list[list[str]]:
    """The match in the earlier turn and in this one, as written: "seven" where it says "7"."""
    if verdict.repeats is None or verdict.match is None:
        return [[], []]
    sides = []
    for side, turn in enumerate((call.turns[verdict.repeats], call.turns[verdict.turn])):
        matched = {word for pair in verdict.match.words for word in pair[side].split()}
        texts = (one.text.lower() for one in worth_reading(turn.nbest))
        written = {word for text in texts for word in _WORD.findall(text)}
        # A number or a spelled name is matched as one word, and was written as several.
        joined = " ".join(matched - written)
        sides.append(
            sorted(word for word in written if _is_matched(word, matched, joined, turn.language))
        )
    return sides


def _is_matched(written: str, matched: set[str], joined: str, language: str) -> bool:
    return any(
        word in matched or ((word.isdigit() or len(word) == 1) and word in joined)
        for word in phrase(written, language).texts
    )


def _asset(name: str) -> str:
    return (files("sayagain.report") / "assets" / name).read_text(encoding="utf-8")


def _json_block(data: Any) -> Markup:
    """JSON with no `<`, so that no text in it can end its script element."""
    return Markup(msgspec.json.encode(data).replace(b"<", b"\\u003c").decode())


class _AudioBudget:
    """Clips go in until the page would be slow to open. The worst calls come first."""

    def __init__(self, room: int) -> None:
        self._room = room
        self._wanted = room > 0
        self.left_out = 0

    def embed(self, path: Path) -> str | None:
        if self._room <= 0:
            self.left_out += self._wanted
            return None
        import soundfile

        from sayagain.speech.audio import read_audio

        # Encoded afresh: browsers do not play every telephone format, and tags stay behind.
        clip = io.BytesIO()
        soundfile.write(clip, read_audio(path, _AUDIO_RATE), _AUDIO_RATE, format="FLAC")
        encoded = base64.b64encode(clip.getvalue()).decode()
        self._room -= len(encoded)
        if self._room < 0:
            self.left_out += 1
            return None
        return f"data:audio/flac;base64,{encoded}"
