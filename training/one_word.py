"""Fits the two numbers of the gateway's sigmoid for one-word turns, on `wuw2` train.

python -m training.one_word CORPORA
"""

import argparse
from itertools import islice
from pathlib import Path

from sklearn.linear_model import LogisticRegression

from sayagain.gateway.by_sound import agreement
from sayagain.logs.read import read_calls

PAIRS = 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    log = parser.parse_args().corpora / "wuw2/train.jsonl.gz"
    rows, labels = [], []
    for call in islice(read_calls([str(log)]), PAIRS):
        earlier, later, truth = call.turns[0].sound, call.turns[1].sound, call.truth[1]
        if earlier and later and truth:
            rows.append([agreement(earlier, later)])
            labels.append(bool(truth.repeats))
    model = LogisticRegression(C=1e4, class_weight="balanced").fit(rows, labels)
    print(f"SLOPE, INTERCEPT = {model.coef_[0, 0]:.1f}, {model.intercept_[0]:.1f}")


if __name__ == "__main__":
    main()
