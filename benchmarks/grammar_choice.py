"""Kitaoka's Table 5 with pocketsphinx on real speech: what choosing the grammar gains.

python -m benchmarks.grammar_choice CORPORA [--cache FOLDER]

The bot has moved on from one question to the other. In a correction, the speaker says a
misrecognised word again, in another take. Otherwise the speaker answers the new question.
"""

import argparse
import csv
import random
from collections import defaultdict
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

import joblib
import numpy as np
from numpy.typing import NDArray

from sayagain.detector import Detector
from sayagain.gateway.recogniser import RATE
from sayagain.gateway.sphinx import Sphinx
from sayagain.repair.grammar import choose
from sayagain.speech.audio import read_audio
from sayagain.speech.frontend import FrontEnd
from sayagain.speech.spectra import Floats
from sayagain.turn import Hypothesis, Turn
from training.phones.sources import held_out

COMMANDS = {
    "first": ["yes", "up", "left", "on", "go"],
    "second": ["no", "down", "right", "off", "stop"],
}
PRIOR = 0.5
SNR_DB = (10, 25)
RESAMPLES = 2000


class Take(NamedTuple):
    speaker: str
    word: str
    question: str
    samples: Floats


class Recognised(NamedTuple):
    """A take under its own question's grammar and under both. The other's cannot get it right."""

    right_alone: bool
    right_with_both: bool


def load(speech: Path, rng: random.Random) -> tuple[list[Take], dict[str, list[str]]]:
    """Noisy takes of the held-out speakers, and each question's words with its distractors."""
    with (speech / "manifest.tsv").open() as manifest:
        rows = [r for r in csv.DictReader(manifest, delimiter="\t") if "commands" in r["path"]]
    question_of = {word: question for question, words in COMMANDS.items() for word in words}
    distractors = sorted({row["text"] for row in rows} - set(question_of))
    values = {q: [*words, *distractors[n::2]] for n, (q, words) in enumerate(COMMANDS.items())}
    noises = [read_audio(path, RATE) for path in sorted((speech / "noise").glob("*.ogg"))]
    takes = []
    for row in rows:
        if held_out(row["speaker"]) and row["text"] in question_of:
            samples = noisy(read_audio(speech / row["path"], RATE), rng.choice(noises), rng)
            takes.append(Take(row["speaker"], row["text"], question_of[row["text"]], samples))
    return takes, values


def noisy(samples: Floats, noise: Floats, rng: random.Random) -> Floats:
    noise = np.resize(np.roll(noise, rng.randrange(len(noise))), len(samples))
    gain = samples.std() / max(noise.std(), 1e-4) / 10 ** (rng.uniform(*SNR_DB) / 20)
    return (samples + gain * noise).astype(np.float32)


def recognise(takes: list[Take], values: dict[str, list[str]]) -> list[Recognised]:
    sphinx = Sphinx()
    listed = {word for words in values.values() for word in words}
    both = choose("gray", "first", "second", values, escapes=())

    def is_right(nbest: list[Hypothesis], word: str) -> bool:
        return bool(nbest) and listed.intersection(nbest[0].text.split()) == {word}

    results = []
    for take in takes:
        own = sphinx.recognise(take.samples, choose("new", None, take.question, values, escapes=()))
        wide = sphinx.recognise(take.samples, both)
        results.append(Recognised(is_right(own, take.word), is_right(wide, take.word)))
    return results


def trials(
    takes: list[Take], results: list[Recognised], rng: random.Random
) -> list[tuple[int, int]]:
    """Every correction that the takes allow, and as many new answers: (first take, second take)."""
    by_speaker = defaultdict(list)
    for number, take in enumerate(takes):
        by_speaker[take.speaker].append(number)
    pairs = [pair for numbers in by_speaker.values() for pair in permutations(numbers, 2)]
    again = [(a, b) for a, b in pairs if takes[a].word == takes[b].word]
    corrections = [(a, b) for a, b in again if not results[a].right_alone]
    others = [(a, b) for a, b in pairs if takes[a].question != takes[b].question]
    return corrections + rng.sample(others, len(corrections))


def probabilities(takes: list[Take], pairs: list[tuple[int, int]]) -> NDArray[np.float64]:
    """For each trial, the probability of a repeat by sound alone."""
    front_end, detector = FrontEnd(), Detector(prior=PRIOR)
    turns = [Turn(sound=front_end.hear(take.samples, RATE)) for take in takes]
    return np.array([detector.detect(turns[b], [turns[a]]).probability for a, b in pairs])


def report(
    methods: dict[str, NDArray[np.bool_]], groups: dict[str, NDArray[np.bool_]], speakers: list[str]
) -> None:
    """Accuracy and the share of the ideal gain, with 95% intervals from resampling speakers."""
    names, speaker_of = np.unique(speakers, return_inverse=True)
    even = np.full(len(names), 1 / len(names))
    draws = np.random.default_rng(0).multinomial(len(names), even, RESAMPLES)
    weights = np.vstack([np.ones(len(names)), draws])[:, speaker_of]

    def cell(shares: NDArray[np.float64]) -> str:
        low, high = np.percentile(100 * shares[1:], [2.5, 97.5])
        return f"{100 * shares[0]:.1f} ({low:.0f} to {high:.0f})"

    def accuracy(right: NDArray[np.bool_], group: NDArray[np.bool_]) -> NDArray[np.float64]:
        return np.asarray(weights @ (right & group) / (weights @ group))

    without, ideal, *_ = methods.values()
    print("| Method |", *(f"{name}, % right | % of ideal gain |" for name in groups))
    print("|---|" + "---|---|" * len(groups))
    for method, right in methods.items():
        cells = []
        for group in groups.values():
            base, best, this = (accuracy(each, group) for each in (without, ideal, right))
            is_real = right is not without and right is not ideal
            cells += [cell(this), cell((this - base) / (best - base)) if is_real else ""]
        print(f"| {method} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--cache", type=Path, help="keeps the recogniser's results between runs")
    options = parser.parse_args()
    rng = random.Random(0)
    takes, values = load(options.corpora / "speech", rng)
    results = joblib.Memory(options.cache, verbose=0).cache(recognise, ignore=["takes"])(
        takes, values
    )
    pairs = trials(takes, results, rng)
    chance = probabilities(takes, pairs)
    correction = np.array([takes[a].word == takes[b].word for a, b in pairs])
    alone = np.array([results[b].right_alone for _, b in pairs])
    with_both = np.array([results[b].right_with_both for _, b in pairs])

    def detected(low: float, high: float) -> NDArray[np.bool_]:
        gray = (low <= chance) & (chance < high)
        return np.where(gray, with_both, alone & ((chance >= high) == correction))

    methods = {
        "Without detection": with_both,
        "Ideal detection": alone,
        "Real detection": detected(0.5, 0.5),
        "Real, gray zone 0.42 to 0.6": detected(0.42, 0.6),
        "Real, gray zone 0.3 to 0.7": detected(0.3, 0.7),
    }
    speakers = [takes[a].speaker for a, _ in pairs]
    print(f"{len(pairs):,} trials from {len(takes):,} takes by {len(set(speakers))} speakers")
    found = chance >= 0.5
    print(f"Recall {found[correction].mean():.1%}, false alarms {found[~correction].mean():.1%}")
    report(methods, {"Corrections": correction, "Other turns": ~correction}, speakers)


if __name__ == "__main__":
    main()
