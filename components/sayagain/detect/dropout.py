"""Calls as poorer channels would have logged them, so that a model can do without any piece."""

from random import Random

from msgspec.structs import replace

from sayagain.turn import Hypothesis, Prompt, Turn

# An undetermined language: no word lists, no number words, and sound guessed from spelling.
_UNKNOWN_LANGUAGE = "und"


def drop_evidence(turns: list[Turn], rng: Random) -> list[Turn]:
    """The same call with each kind of evidence removed throughout, or kept, at random."""
    hypotheses, text = rng.choice([1, 1, 1, 3, 10]), rng.choice([1, 1, 0.5, 0])
    scores, seconds, act, asks, read_back, wording, bot, language, sound = (
        rng.random() < kept for kept in (0.5, 0.3, 0.2, 0.75, 0.8, 0.9, 0.85, 0.8, 0.7)
    )

    def prompt(said: Prompt) -> Prompt:
        return Prompt(
            text=said.text if wording else "",
            act=said.act if act else None,
            asks=said.asks if asks else None,
            values=said.values if read_back else {},
            grammar=said.grammar if asks else None,
        )

    def poorer(turn: Turn) -> Turn:
        heard = turn.sound if sound or not turn.nbest else None
        # The gateway judges a turn by its sound before it has words, while earlier turns have both.
        worded = heard is None or rng.random() < text
        nbest = turn.nbest[:hypotheses] if worded else ()
        return replace(
            turn,
            nbest=nbest if scores else tuple(Hypothesis(entry.text) for entry in nbest),
            bot=prompt(turn.bot) if bot and turn.bot else None,
            sound=heard,
            seconds=turn.seconds if seconds else None,
            language=turn.language if language else _UNKNOWN_LANGUAGE,
        )

    return [poorer(turn) for turn in turns]
