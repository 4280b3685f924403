"""Fit the shipped model: `python -m training.detector CORPORA [--without NAME] [-o FILE]`."""

import argparse
from pathlib import Path

from sayagain.detect.confusions import fit_confusions
from sayagain.detect.examples import Corpus
from sayagain.detect.file import SHIPPED
from sayagain.detect.fitting import fit
from sayagain.logs.read import read_calls, read_values
from sayagain.text.mishear import Mishearer
from training.detector import open_calls, phrases
from training.detector.synthetic import form_calls, near_misses
from training.detector.takes import paired_takes
from training.detector.voices import Voices

# Each corpus's share of the weight, and its copies with evidence dropped.
RECIPE = {"dstc2": (4.2, 2), "getgoing": (0.8, 8), "evi-en": (0.9, 1), "wuw2": (0.6, 0)}


def corpora(folder: Path, without: list[str]) -> list[Corpus]:
    real = {name: _real(folder / name, *RECIPE[name]) for name in RECIPE if name not in without}
    scores = fit_confusions(call for corpus in real.values() for call in corpus.calls)
    wares = open_calls.known_values()
    mishearer = Mishearer(scores, [value for values in wares.values() for value in values])
    voices, takes = Voices(folder / "speech/noise"), paired_takes(folder)
    made = [
        Corpus(open_calls.open_calls(1000, mishearer), wares, share=0.1, copies=1),
        Corpus(form_calls(1200, 0, mishearer), phrases.known_values(), share=0.4, copies=1),
        Corpus(near_misses(600), share=0.03, copies=1),
        Corpus(voices.voiced(form_calls(300, 1, mishearer)), phrases.known_values(), 1.0, copies=3),
        Corpus(takes, share=0.15, copies=0),
        Corpus(voices.relayed(takes), share=0.3, copies=0),
    ]
    if dstc2 := real.get("dstc2"):
        made.append(Corpus(voices.voiced(dstc2.calls[::6]), dstc2.values, share=0.25, copies=3))
    if getgoing := real.get("getgoing"):
        made.append(Corpus(voices.relayed(getgoing.calls), share=1.4, copies=4))
    return [*real.values(), *made]


def _real(folder: Path, share: float, copies: int) -> Corpus:
    calls, values = list(read_calls([folder / "train.jsonl.gz"])), folder / "values.json"
    return Corpus(calls, read_values(values) if values.exists() else {}, share, copies)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--without", action="append", default=[], choices=list(RECIPE))
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED)
    options = parser.parse_args()
    options.output.write_bytes(fit(corpora(options.corpora, options.without)).to_bytes())


if __name__ == "__main__":
    main()
