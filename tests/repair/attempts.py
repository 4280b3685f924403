"""A scripted call about one slot, and what sayagain believes at its end."""

from msgspec.structs import replace

from sayagain import Detector, Prompt, Turn
from sayagain.turn import Conduct
from sayagain.verdict import Candidate

SLOT = "detail"


def believed(about, *script: str, language: str = "en") -> list[Candidate]:
    """A line is a turn's hypotheses between bars, a read-back ("Boston?"), or a value that the
    bot's validator rejects ("!Boston"). After any other line the bot asks for the slot again."""
    detector, asking = Detector(values={SLOT: about}), Prompt("Which?", asks=SLOT)
    turns, prompt, conduct = [], asking, None
    for line in script:
        if line.endswith("?"):
            prompt = Prompt(line, values={SLOT: line[:-1]})
        elif line.startswith("!"):
            conduct = Conduct(rejected={SLOT: line[1:]})
        else:
            turn = Turn.heard(*line.split("|"), bot=prompt, language=language)
            turns.append(replace(turn, conduct=conduct))
            prompt, conduct = asking, None
    return list(detector.detect(turns[-1], turns[:-1]).values.get(SLOT, ()))
