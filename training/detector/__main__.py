"""Fit the shipped model: `python -m training.detector CORPORA [--without NAME] [-o FILE]`."""

import argparse
from pathlib import Path

from sayagain.logs.read import read_calls, read_values
from sayagain.model.confusions import fit_confusions
from sayagain.model.examples import Corpus
from sayagain.model.file import SHIPPED
from sayagain.model.fitting import fit
from sayagain.text.mishear import Mishearer
from training.detector import open_calls, phrases
from training.detector.synthetic import form_calls, near_misses

# Each corpus's share of the weight, and its copies with evidence dropped.
RECIPE = {"dstc2": (2.0, 2), "getgoing": (1.1, 8), "evi-en": (0.35, 1), "wuw2": (0.35, 0)}


def corpora(folder: Path, without: list[str]) -> list[Corpus]:
    found = []
    for name, (share, copies) in RECIPE.items():
        if name not in without:
            calls = list(read_calls([folder / name / "train.jsonl.gz"]))
            values = folder / name / "values.json"
            found.append(
                Corpus(calls, read_values(values) if values.exists() else {}, share, copies)
            )
    scores = fit_confusions(call for corpus in found for call in corpus.calls)
    wares = open_calls.known_values()
    mishearer = Mishearer(scores, [value for values in wares.values() for value in values])
    return [
        *found,
        Corpus(open_calls.open_calls(1000, mishearer), wares, share=0.1, copies=1),
        Corpus(form_calls(1200), phrases.known_values(), share=0.25, copies=1),
        Corpus(near_misses(600), share=0.03, copies=1),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--without", action="append", default=[], choices=list(RECIPE))
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED)
    options = parser.parse_args()
    options.output.write_bytes(fit(corpora(options.corpora, options.without)).to_bytes())


if __name__ == "__main__":
    main()
