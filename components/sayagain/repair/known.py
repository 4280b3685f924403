"""Which of the bot's known values the caller means, given every attempt."""

from collections.abc import Sequence
from math import nan

from sayagain.model.linking import sigmoid
from sayagain.model.observation import Link, Observation
from sayagain.model.trees import Forest, Predictor
from sayagain.text.lexicon import Role
from sayagain.text.values import KnownValues, Spot

FEATURES = {
    # How well the value fits this turn, and how well its best rival for the slot does.
    "mass": 1,
    "rank": 1,
    "sound": 1,
    "mean_sound": 1,
    "rival_mass": -1,
    "rival_sound": -1,
    "phones": 0,
    # How well it fits earlier turns, each weighted by the chance that this turn repeats it.
    "earlier_mass": 1,
    "earlier_sound": 1,
    "earlier_rival": -1,
    "ever_heard": 0,
    "read_back": 0,
    "rival_read_back": 0,
    "slot_asked": 1,
    "slot_asked_earlier": 0,
    "repeat": 0,
    "refusal": 0,
    "content": 0,
    "no_content": 0,
    "other_slots_mass": 0,
    "hypotheses": 0,
}
COLUMNS = tuple(FEATURES)
_UNHEARD = Spot()
# An earlier turn less likely than this to be repeated lends no candidates of its own.
_LEAST_LINK = 0.05
_LEAST_PROMISE = 0.42


def candidate_rows(
    turns: Sequence[Observation], links: list[Link], known: KnownValues
) -> tuple[list[tuple[str, int]], list[list[float]]]:
    """The (slot, value) pairs that the last turn may mean, and FEATURES for each."""
    this = turns[-1]
    if not (this.spotted and this.reading):
        return [], []
    spots = this.spotted.spots
    # Per value: earlier mass, earlier sound, ever heard.
    earlier: dict[int, list[float]] = {}
    asked: dict[str | None, float] = {}
    repeat = 0.0
    for link in links:
        other, chance = turns[-1 - link.distance], link.probability
        repeat = max(repeat, chance)
        asked[other.asks] = max(chance, asked.get(other.asks, 0.0))
        for value, spot in other.spotted.spots.items() if other.spotted else ():
            if value in spots or chance >= _LEAST_LINK:
                sums = earlier.setdefault(value, [0.0, 0.0, 0.0])
                sums[0] += chance * spot.mass
                sums[1] += chance * spot.sound**2
                sums[2] = max(sums[2], spot.mass)

    by_slot: dict[str, list[tuple[int, Spot, list[float]]]] = {}
    for value in {**spots, **earlier}:
        spot, sums = spots.get(value, _UNHEARD), earlier.get(value, [0.0, 0.0, 0.0])
        if spot.sound + sums[1] >= _LEAST_PROMISE or sums[0]:
            for slot in known.spellings[value]:
                by_slot.setdefault(slot, []).append((value, spot, sums))

    roles = this.reading.roles
    all_mass = sum([spot.mass for spot in spots.values()])
    pairs, rows = [], []
    for slot, entries in by_slot.items():
        masses = [spot.mass for _, spot, _ in entries]
        sounds = [spot.mean_sound for _, spot, _ in entries]
        before = [sums[0] for _, _, sums in entries]
        read_back = this.read_back.get(slot)
        shared = [
            (this.doubt and read_back is not None) or (this.asks == slot if this.asks else nan),
            asked.get(slot, 0.0),
            repeat,
            this.refusal,
            sum(this.reading.core.values()),
            roles[Role.YES] + roles[Role.STEERING] + roles[Role.INDIFFERENT],
            all_mass - sum(masses),
            len(this.reading.phrases),
        ]
        top_mass, top_sound, top_before = _top_two(masses), _top_two(sounds), _top_two(before)
        for value, spot, (mass, sound, heard) in entries:
            is_read_back = read_back == known.spellings[value][slot]
            pairs.append((slot, value))
            rows.append([
                spot.mass, spot.rank, spot.sound, spot.mean_sound,
                top_mass[spot.mass == top_mass[0]], top_sound[spot.mean_sound == top_sound[0]],
                len(known.phones[value]),
                mass, sound, top_before[mass == top_before[0]], heard,
                is_read_back, read_back is not None and not is_read_back,
                *shared,
            ])  # fmt: skip
    return pairs, rows


def _top_two(figures: list[float]) -> list[float]:
    return sorted([*figures, 0.0], reverse=True)


class ValueRanker:
    """Calibrated probabilities for the candidates."""

    def __init__(self, forest: Forest) -> None:
        self._predictor = Predictor(forest, COLUMNS)

    def rank(
        self, turns: Sequence[Observation], links: list[Link], known: KnownValues
    ) -> dict[str, dict[str, float]]:
        """Per slot, each value's probability. They sum to at most 1."""
        pairs, rows = candidate_rows(turns, links, known)
        ranked: dict[str, dict[str, float]] = {}
        for (slot, value), odds in zip(pairs, self._predictor.log_odds(rows), strict=True):
            ranked.setdefault(slot, {})[known.spellings[value][slot]] = sigmoid(odds)
        for slot, chances in ranked.items():
            if (total := sum(chances.values())) > 1:
                ranked[slot] = {value: chance / total for value, chance in chances.items()}
        return ranked
