"""Real callers' single words, paired: two takes of one word, or two different words."""

from collections import defaultdict
from functools import cache
from itertools import combinations
from pathlib import Path
from random import Random

from sayagain.call import Call, Repeat, Truth
from sayagain.speech.frontend import FrontEnd
from sayagain.text.lexicon import Role, lexicon
from sayagain.turn import Turn
from training.phones.sources import manifest

_REPEATS_EACH, _OTHERS_TO_A_REPEAT = 6, 3
_TURNS_BETWEEN = (0, 0, 1, 2)


def paired_takes(corpora: Path) -> list[Call]:
    """Calls of a few turns with sound alone, from the Speech Commands speakers."""
    rng, listen = Random(0), cache(FrontEnd().listen)
    takes = defaultdict(list)
    for speaker, recording in manifest(corpora):
        is_a_command = recording.source == "commands"
        if is_a_command and lexicon("en").role(recording.words[0]) not in (Role.YES, Role.NO):
            takes[speaker].append(recording)
    calls = []
    for speaker, said in takes.items():
        pairs = list(combinations(said, 2))
        rng.shuffle(pairs)
        same = [(a, b) for a, b in pairs if a.words == b.words][:_REPEATS_EACH]
        others = [(a, b) for a, b in pairs if a.words != b.words][: _OTHERS_TO_A_REPEAT * len(same)]
        for a, b in same + others:
            unlike = [take for take in said if take.words not in (a.words, b.words)]
            between = rng.sample(unlike, min(rng.choice(_TURNS_BETWEEN), len(unlike)))
            paths = [take.path for take in (a, *between, b)]
            last = Truth(repeats=(Repeat(0),) * (a.words == b.words))
            calls.append(
                Call(
                    id=speaker,
                    caller=speaker,
                    turns=[Turn(sound=listen(path)) for path in paths],
                    truth=[*[None] * (len(paths) - 1), last],
                    audio=[*paths],
                )
            )
    return calls
