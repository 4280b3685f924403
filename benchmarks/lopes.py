"""The comparison of Lopes et al. (2015), figure 3, redone on getgoing.

python -m benchmarks.lopes CORPORA

As in the paper, pairs of turns are classified: here, each turn with the three before it. Total
and partial repeats are positive and mixed ones are left out. Fitted on train, scored on dev.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from numpy.typing import NDArray
from sklearn.feature_extraction import DictVectorizer
from sklearn.metrics import balanced_accuracy_score
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from sayagain.call import Call
from sayagain.detect.metrics import sweep
from sayagain.evaluation.acoustic import Baseline, Heard, sound_baselines
from sayagain.logs.read import read_calls
from sayagain.speech.evidence import comparable
from sayagain.speech.sound import Sound
from sayagain.text.overlap import levenshtein_likeness
from sayagain.turn import Prompt, Turn

Groups = dict[str, dict[str, Any]]
FEATURE_SETS = ("Levenshtein", "PP", "PS", "SI", "SD", "PP+PS", "SI+SD", "PP+PS+SI", "PP+PS+SI+SD")
_WINDOW = 3


def turn_pairs(calls: list[Call]) -> Iterator[tuple[Turn, Turn, str | None]]:
    """Pairs of turns in which both have speech, and the kind of repeat, if any."""
    for call in calls:
        for position, (turn, truth) in enumerate(zip(call.turns, call.truth, strict=True)):
            if not truth or truth.unsure or not turn.sound:
                continue
            kinds = {repeat.turn: repeat.kind for repeat in truth.repeats}
            for before in range(max(position - _WINDOW, 0), position):
                earlier = call.turns[before]
                if earlier.sound and comparable(earlier.sound, turn.sound):
                    yield earlier, turn, kinds.get(before)


def total_repeats(calls: list[Call]) -> list[tuple[Sound, Sound]]:
    pairs = turn_pairs(calls)
    return [(a.sound, b.sound) for a, b, kind in pairs if kind == "total" and a.sound and b.sound]


def groups(earlier: Turn, later: Turn, methods: dict[str, Baseline]) -> Groups:
    heard = Heard(earlier.sound), Heard(later.sound)
    found: Groups = {
        "Levenshtein": {"score": levenshtein_likeness(earlier.text.lower(), later.text.lower())},
        "PP": {"PP": methods["Lopes PP"](*heard)},
        "PS": {"PS": methods["Lopes PS, per frame, DTW, counted"](*heard)},
        "SI": {},
        "SD": {},
    }
    for side, turn in (("earlier", earlier), ("later", later)):
        seconds = turn.sound.seconds if turn.sound else 0
        found["SI"] |= {f"{side} words": len(turn.text.split()), f"{side} seconds": seconds}
        # This log names no act or grammar. The slot asked for and a read-back stand in for them.
        bot = turn.bot or Prompt()
        found["SD"] |= {f"{side} asks": bot.asks or "", f"{side} reads back": bool(bot.values)}
    return found


def tuned_threshold(scores: NDArray[np.float64], labels: NDArray[np.bool_]) -> float:
    thresholds, hits, alarms = sweep(scores, labels)
    return float(thresholds[np.argmax(hits / hits[-1] - alarms / alarms[-1])])


def classifiers() -> dict[str, Any]:
    return {
        "Tree": DecisionTreeClassifier(min_samples_leaf=10, max_depth=6, random_state=0),
        "SVM": make_pipeline(StandardScaler(), SVC()),
        "SVM with SMOTE": make_pipeline(StandardScaler(), SMOTE(random_state=0), SVC()),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    folder = parser.parse_args().corpora / "getgoing"
    calls = {part: list(read_calls([folder / f"{part}.jsonl.gz"])) for part in ("train", "dev")}
    sounds = [turn.sound for call in calls["train"] for turn in call.turns if turn.sound]
    methods = sound_baselines(sounds, total_repeats(calls["train"]))
    rows, labels = {}, {}
    for part in calls:
        pairs = [pair for pair in turn_pairs(calls[part]) if pair[2] != "mixed"]
        rows[part] = [groups(earlier, later, methods) for earlier, later, _ in pairs]
        labels[part] = np.array([kind is not None for _, _, kind in pairs])
        print(f"{part}: {len(pairs)} pairs, {labels[part].sum()} repeats")

    print(f"| Features | Threshold | {' | '.join(classifiers())} |\n|---|---|---|---|---|")
    for features in FEATURE_SETS:
        chosen = {
            part: [{k: v for g in features.split("+") for k, v in row[g].items()} for row in some]
            for part, some in rows.items()
        }
        vectoriser = DictVectorizer(sparse=False).fit(chosen["train"])
        train, dev = vectoriser.transform(chosen["train"]), vectoriser.transform(chosen["dev"])
        called = [
            model.fit(train, labels["train"]).predict(dev) for model in classifiers().values()
        ]
        if train.shape[1] == 1:
            called.insert(0, dev[:, 0] >= tuned_threshold(train[:, 0], labels["train"]))
        cells = [f"{100 * balanced_accuracy_score(labels['dev'], said):.1f}" for said in called]
        print(f"| {features} | {' | '.join(['', *cells][-4:])} |")


if __name__ == "__main__":
    main()
