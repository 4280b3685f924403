"""Which of the bot's known values the caller means, given every attempt."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from sayagain.detect.linking import log_odds, sigmoid
from sayagain.detect.observation import Link, Observation
from sayagain.detect.trees import Forest, Predictor
from sayagain.jit import kernel
from sayagain.text.lexicon import Role
from sayagain.text.phrase import phrase
from sayagain.text.pronounce import families
from sayagain.text.sound_index import MASS, MEAN_SOUND, RANK, SOUND, Fits, Numbers
from sayagain.text.values import KnownValues

Rows = NDArray[np.float64]

FEATURES = {
    # How well the value fits this turn, and how well its best rival for the slot does.
    "mass": 1,
    "rank": 1,
    "sound": 1,
    "mean_sound": 1,
    "rival_mass": -1,
    "sound_over_rival": 1,
    "phones": 0,
    # How well it fits earlier turns, each weighted by the chance that this turn repeats it.
    "earlier_mass": 1,
    "earlier_sound": 1,
    "earlier_rival": -1,
    "ever_heard": 0,
    "read_back": 0,
    # Of the slot.
    "slot_read_back": 0,
    "slot_asked": 1,
    "slot_asked_earlier": 0,
    "other_slots_mass": 0,
    # Of the turn.
    "repeat": 0,
    "refusal": 0,
    "content": 0,
    "no_content": 0,
    "hypotheses": 0,
}
COLUMNS = tuple(FEATURES)
_WIDTH, _OF_TURN = len(COLUMNS), COLUMNS.index("repeat")
_READ_BACK, _ASKED, _ASKED_EARLIER = range(3)
# How many of each earlier turn's candidates are tried on this one.
_CARRIED = 6
# An earlier turn less likely than this to be repeated says nothing about this one.
_LEAST_LINK = 0.005
# Above this likeness a value sounds like a whole turn, which makes it so much likelier.
_ALL_OF_IT, _ALL_OF_IT_ODDS = 0.8, 4.0
# A long shot is worth listing only when the caller may be repeating.
_LEAST_ODDS, _LEAST_ODDS_IF_REPEATED = log_odds(0.02), log_odds(0.0005)


def candidate_rows(
    turns: Sequence[Observation], links: list[Link], known: KnownValues
) -> tuple[Numbers, Rows]:
    """The slot and value numbers that the last turn may mean, and FEATURES for each."""
    this = turns[-1]
    if not (this.spotted and this.reading and this.audible):
        return np.empty((0, 2), np.int64), np.empty((0, _WIDTH))
    slots = np.zeros((len(known.slots), 3))
    slots[:, _READ_BACK] = -1
    for slot, text in this.read_back.items():
        if slot in known.slots:
            named = known.within(phrase(text, this.turn.language).texts)
            slots[known.slots[slot], _READ_BACK] = named[0] if named else len(known.spellings)
            slots[known.slots[slot], _ASKED] = this.doubt
    if this.asks in known.slots:
        slots[known.slots[this.asks], _ASKED] = 1
    if not any(map(_names_its_question, turns)):
        # In a log with no slot names, any slot may be the one that was asked for.
        slots[:, _ASKED] = 1

    attempts, chances = [this.spotted], [0.0]
    for link in links:
        earlier = turns[-1 - link.distance]
        if earlier.asks in known.slots:
            slots[known.slots[earlier.asks], _ASKED_EARLIER] += link.probability
        # A turn in another language has its values numbered in another index.
        same_index = earlier.turn.language == this.turn.language
        if earlier.spotted and same_index and link.probability >= _LEAST_LINK:
            attempts.append(earlier.spotted)
            chances.append(link.probability)
    carried = [n for each in attempts[1:] for n in each.shortlist[:_CARRIED].tolist()]
    values = np.array(list(dict.fromkeys(this.spotted.shortlist.tolist() + carried)), np.int64)
    fits = np.array([known.index.fit(a.heard, a.weights, a.fits, values) for a in attempts])

    roles = this.reading.roles
    of_turn = [
        max(chances),
        this.opens_with_no,
        sum(this.reading.core.values()),
        roles[Role.YES] + roles[Role.STEERING] + roles[Role.INDIFFERENT],
        len(this.reading.phrases),
    ]
    return _rows(
        values, fits, np.array(chances), known.fills, known.index.lengths, slots, np.array(of_turn)
    )


def _names_its_question(observed: Observation) -> bool:
    bot = observed.turn.bot
    return bool(observed.asks or observed.read_back or observed.turn.conduct or (bot and bot.act))


@kernel
def _rows(
    values: Numbers,
    fits: Fits,
    chances: Rows,
    fills: NDArray[np.bool_],
    lengths: Numbers,
    slots: Rows,
    of_turn: Rows,
) -> tuple[Numbers, Rows]:
    """`fits` is (attempts, values, columns), with this turn first."""
    now, earlier = fits[0], np.zeros((len(values), 3))
    for attempt in range(1, len(fits)):
        for n in range(len(values)):
            earlier[n, 0] += chances[attempt] * fits[attempt, n, MASS]
            earlier[n, 1] += chances[attempt] * fits[attempt, n, SOUND] ** 2
            earlier[n, 2] = max(earlier[n, 2], fits[attempt, n, MASS])
    pairs = np.empty((len(values) * len(slots), 2), np.int64)
    rows, count = np.empty((len(pairs), _WIDTH)), 0
    for slot in range(len(slots)):
        for n, value in enumerate(values):
            if not fills[value, slot]:
                continue
            rival_mass = rival_sound = rival_earlier = elsewhere = 0.0
            for m, other in enumerate(values):
                if not fills[other, slot]:
                    elsewhere += now[m, MASS]
                elif m != n:
                    rival_mass = max(rival_mass, now[m, MASS])
                    rival_sound = max(rival_sound, now[m, MEAN_SOUND])
                    rival_earlier = max(rival_earlier, earlier[m, 0])
            row = [
                now[n, MASS], now[n, RANK], now[n, SOUND], now[n, MEAN_SOUND],
                rival_mass, now[n, MEAN_SOUND] - rival_sound, lengths[value],
                earlier[n, 0], earlier[n, 1], rival_earlier, earlier[n, 2],
                1.0 * (slots[slot, _READ_BACK] == value), 1.0 * (slots[slot, _READ_BACK] >= 0),
                slots[slot, _ASKED], slots[slot, _ASKED_EARLIER], elsewhere,
            ]  # fmt: skip
            for column in range(_WIDTH):
                rows[count, column] = (
                    row[column] if column < _OF_TURN else of_turn[column - _OF_TURN]
                )
            pairs[count, 0], pairs[count, 1] = slot, value
            count += 1
    return pairs[:count], rows[:count]


class ValueRanker:
    """Calibrated probabilities for the candidates."""

    def __init__(self, forest: Forest) -> None:
        self._predictor = Predictor(forest, COLUMNS)

    def rank(
        self, turns: Sequence[Observation], links: list[Link], known: KnownValues
    ) -> dict[str, dict[str, float]]:
        """Per slot, each value's probability. They sum to at most 1."""
        pairs, rows = candidate_rows(turns, links, known)
        slots = list(known.slots)
        repeated = any(link.probability >= _LEAST_LINK for link in links)
        least = _LEAST_ODDS_IF_REPEATED if repeated else _LEAST_ODDS
        ranked: dict[str, dict[str, float]] = {}
        for (column, value), odds in zip(
            pairs.tolist(), self._predictor.table(rows).tolist(), strict=True
        ):
            if odds >= least:
                slot = slots[column]
                ranked.setdefault(slot, {})[known.spellings[value][slot]] = sigmoid(odds)
        return {slot: _shared_out(chances, turns[-1]) for slot, chances in ranked.items()}


def _shared_out(chances: dict[str, float], this: Observation) -> dict[str, float]:
    """The trees see how much of a value was heard, and not how much of the turn it leaves over.
    So O'Brien, which sounds like all of "oh brian", takes weight from Bryant here."""
    total, odds = sum(chances.values()), chances
    if len(chances) > 1 and this.reading and len(this.reading.best.texts) > 1:
        whole, language = families(this.reading.best.phones), this.turn.language
        odds = dict(chances)
        for value in chances:
            sound = families(phrase(value, language).phones)
            if Levenshtein.normalized_similarity(sound, whole) > _ALL_OF_IT:
                odds[value] *= _ALL_OF_IT_ODDS
    scale = min(total, 1) / sum(odds.values())
    return {value: each * scale for value, each in odds.items()}
