"""Real callers' single words, paired: two takes of one word, or two different words."""

from collections import defaultdict
from functools import cache
from itertools import combinations
from pathlib import Path
from random import Random

from sayagain.logs.call import Call, Repeat, Truth
from sayagain.speech.frontend import FrontEnd
from sayagain.text.lexicon import answer
from sayagain.turn import Turn
from training.phones.sources import manifest

_REPEATS_EACH, _OTHERS_TO_A_REPEAT = 6, 3


def paired_takes(corpora: Path) -> list[Call]:
    """Calls of two turns with sound alone, from the Speech Commands speakers."""
    rng, listen = Random(0), cache(FrontEnd().listen)
    takes = defaultdict(list)
    for speaker, recording in manifest(corpora):
        if recording.source == "commands" and not answer(recording.words[0]):
            takes[speaker].append(recording)
    calls = []
    for speaker, said in takes.items():
        pairs = list(combinations(said, 2))
        rng.shuffle(pairs)
        same = [(a, b) for a, b in pairs if a.words == b.words][:_REPEATS_EACH]
        others = [(a, b) for a, b in pairs if a.words != b.words][: _OTHERS_TO_A_REPEAT * len(same)]
        calls += [
            Call(
                id=speaker,
                caller=speaker,
                turns=[Turn(sound=listen(a.path)), Turn(sound=listen(b.path))],
                truth=[Truth(), Truth(repeats=(Repeat(0),) * (a.words == b.words))],
                audio=[a.path, b.path],
            )
            for a, b in same + others
        ]
    return calls
