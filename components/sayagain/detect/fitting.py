"""Fitting a model: boosted trees, calibrated on callers that they were not fitted on."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from sayagain.detect import features
from sayagain.detect.confusions import fit_confusions
from sayagain.detect.examples import WINDOW, Corpus, Examples, repeat_examples, value_examples
from sayagain.detect.file import Model
from sayagain.detect.linking import Linker, log_odds
from sayagain.detect.metrics import best_threshold, f1, labelled
from sayagain.detect.trees import DEPTH, Forest, Predictor
from sayagain.detect.values import FEATURES as VALUE_FEATURES
from sayagain.errors import InputError

_FOLDS = 3
_FEWEST_OF_EACH = 10
# With fewer repeats than this, new trees would learn the callers by heart.
_FEWEST_FOR_TREES = 150
# Forests that each lack some features are averaged, so that none of those is relied on alone.
_BAGS, _BAG_SHARE = 3, 0.8

Odds = NDArray[np.float64]


class _Growth(NamedTuple):
    trees: int
    rate: float = 0.12
    smallest_leaf: int = 100
    penalty: float = 50


_REPEAT_TREES = _Growth(200, rate=0.15, smallest_leaf=50, penalty=15)
_VALUE_TREES, _ADDED_TREES = _Growth(130), _Growth(80)


def fit(corpora: Sequence[Corpus]) -> Model:
    """A model from nothing. At least one corpus must have known values and `truth.values`."""
    scores = fit_confusions(call for corpus in corpora for call in corpus.calls).round(2)
    pairs = _enough(repeat_examples(corpora, scores), corpora)
    rng = np.random.default_rng(0)
    bags = [_some_features(rng) for _ in range(_BAGS)]
    forests, held_out = zip(*(_boost(pairs, bag, _REPEAT_TREES) for bag in bags), strict=True)
    mean = Forest.weighted_sum(list(forests), [1 / _BAGS] * _BAGS, 0)
    repeats, _ = _blend([mean], [np.mean(held_out, axis=0)], pairs)
    candidates = value_examples(corpora, scores, Linker(repeats, scores, WINDOW))
    if candidates is None:
        raise InputError("no corpus has both known values and turns labelled with their values")
    values = _trees(candidates, VALUE_FEATURES, _VALUE_TREES, np.arange(len(candidates.labels)))
    return Model(
        # Half of a typical F1, as in `adapt`. Bots differ too much to tune it any finer.
        threshold=0.45,
        repeat_rate=_repeat_rate(pairs),
        phone_scores=scores.astype(float).round(2).tolist(),
        repeats=repeats,
        values=values,
    )


class Adapted(NamedTuple):
    model: Model
    f1_before: float
    f1_after: float


def adapt(base: Model, corpus: Corpus) -> Adapted:
    """The base model, recalibrated to one bot's calls and extended if they are many enough."""
    scores = base.scores
    pairs = _enough(repeat_examples([corpus], scores), [corpus])
    forests, odds = [base.repeats], [Predictor(base.repeats, features.COLUMNS).table(pairs.rows)]
    repeating_callers = np.unique(pairs.callers[pairs.labels])
    if _count_repeats([corpus])[0] >= _FEWEST_FOR_TREES and len(repeating_callers) >= 2 * _FOLDS:
        forest, held_out = _boost(pairs, features.COLUMNS, _ADDED_TREES)
        forests, odds = [*forests, forest], [*odds, held_out]
    repeats, chances = _blend(forests, odds, pairs)
    # Skewed classes move the threshold and not the weights, so probabilities stay calibrated.
    # For calibrated probabilities the best threshold is half the best F1.
    labels = _turn_labels(pairs)
    best_f1 = best_threshold(chances, labels, pairs.weights[pairs.starts])[1]
    threshold = round(max(best_f1 / 2, 0.05), 3)
    model = replace(base, threshold=threshold, repeat_rate=_repeat_rate(pairs), repeats=repeats)
    before = np.maximum.reduceat(odds[0], pairs.starts) >= log_odds(base.threshold)
    return Adapted(model, f1(before, labels), f1(chances >= model.threshold, labels))


def _some_features(rng: np.random.Generator) -> list[str]:
    count = len(features.COLUMNS)
    return [features.COLUMNS[n] for n in np.sort(rng.permutation(count)[: int(_BAG_SHARE * count)])]


def _count_repeats(corpora: Sequence[Corpus]) -> tuple[int, int]:
    labels = [
        label for corpus in corpora for call in corpus.calls for _, label in labelled(call, WINDOW)
    ]
    return sum(labels), len(labels) - sum(labels)


def _enough(pairs: Examples | None, corpora: Sequence[Corpus]) -> Examples:
    repeats, others = _count_repeats(corpora)
    if pairs is None or min(repeats, others) < _FEWEST_OF_EACH or not pairs.labels.any():
        raise InputError(
            f"fitting needs at least {_FEWEST_OF_EACH} turns labelled as repeats and as many "
            f"labelled as not; these logs have {repeats} and {others}"
        )
    return pairs


def _trees(
    examples: Examples, directions: dict[str, int], growth: _Growth, rows: NDArray[np.int64]
) -> Forest:
    # scikit-learn cannot bin a column that is missing throughout.
    table = examples.rows[rows]
    table[:, np.isnan(table).all(axis=0)] = 0
    booster = HistGradientBoostingClassifier(
        max_iter=growth.trees,
        learning_rate=growth.rate,
        max_depth=DEPTH,
        max_leaf_nodes=None,
        min_samples_leaf=growth.smallest_leaf,
        l2_regularization=growth.penalty,
        max_bins=63,
        monotonic_cst=list(directions.values()),
        early_stopping=False,
        random_state=0,
    ).fit(table, examples.labels[rows], sample_weight=examples.weights[rows])
    return Forest.from_sklearn(booster, list(directions))


def _boost(pairs: Examples, names: Sequence[str], growth: _Growth) -> tuple[Forest, Odds]:
    """Trees fitted on all rows, and each row's log odds from trees that never saw its caller."""
    directions = {name: features.FEATURES[name] for name in names}
    columns = [features.COLUMNS.index(name) for name in names]
    examples = dataclasses.replace(pairs, rows=pairs.rows.take(columns, axis=1))
    held_out = np.empty(len(examples.labels))
    for seen, unseen in GroupKFold(_FOLDS).split(held_out, groups=examples.callers):
        forest = _trees(examples, directions, growth, seen)
        held_out[unseen] = Predictor(forest, tuple(directions)).table(examples.rows[unseen])
    return _trees(examples, directions, growth, np.arange(len(held_out))), held_out


def _blend(forests: list[Forest], odds: list[Odds], pairs: Examples) -> tuple[Forest, Odds]:
    """One forest whose best pair gives a turn's calibrated probability, and those probabilities."""
    weights = np.ones(1)
    if len(forests) > 1:
        mix = LogisticRegression().fit(np.column_stack(odds), pairs.labels, pairs.weights)
        weights = np.maximum(mix.coef_[0], 1e-3)
    best = np.maximum.reduceat(np.column_stack(odds) @ weights, pairs.starts)[:, None]
    platt = LogisticRegression().fit(best, _turn_labels(pairs), pairs.weights[pairs.starts])
    if platt.coef_[0, 0] <= 0:
        raise InputError("the turns labelled as repeats look less like repeats than the others")
    blend = Forest.weighted_sum(forests, platt.coef_[0, 0] * weights, platt.intercept_[0])
    return blend, platt.predict_proba(best)[:, 1]


def _turn_labels(pairs: Examples) -> NDArray[np.bool_]:
    return np.logical_or.reduceat(pairs.labels, pairs.starts)


def _repeat_rate(pairs: Examples) -> float:
    rate = np.average(_turn_labels(pairs), weights=pairs.weights[pairs.starts])
    return round(float(np.clip(rate, 0.001, 0.999)), 3)
