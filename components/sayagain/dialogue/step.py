"""One pure function takes a call one turn on. A live bot, replay and tests all fold it."""

from typing import NamedTuple

from msgspec.structs import replace

from sayagain.detect import explain
from sayagain.detect.observation import Observation
from sayagain.dialogue.conduct import after_reply
from sayagain.dialogue.reply import read_reply
from sayagain.dialogue.rules import Decision
from sayagain.dialogue.state import CallState, Exchange
from sayagain.dialogue.target import target_of, with_turn
from sayagain.dialogue.transaction import conclude
from sayagain.move import NO_MOVE, QUESTIONS, Move, Offer
from sayagain.repair.offers import MOST_OFFERS
from sayagain.turn import Turn
from sayagain.verdict import Advice, Candidate, Verdict

_ADVICE: dict[str, Advice] = {
    **dict.fromkeys(QUESTIONS, "confirm"),
    "replace": "replace",
    "reask": "reask",
    "escalate": "escalate",
}


class Result(NamedTuple):
    state: CallState
    verdict: Verdict
    move: Move


def step(state: CallState, turn: Turn, observed: Observation | None = None) -> Result:
    """`observed` is the turn's analysis, where the caller has one already."""
    state = advance(state, turn, observed)
    assert state.now is not None
    decision = Decision(state, state.now)
    move = _move(decision, turn)
    return Result(state, _verdict(decision, move), move)


def advance(state: CallState, turn: Turn, observed: Observation | None = None) -> CallState:
    """The state alone, which is all that a live call needs of its earlier turns."""
    if turn.id is not None and state.now and state.now.turn.id == turn.id:
        return replace(state, is_duplicate=True)
    repeats = state.setup.repeats
    state = after_reply(state, turn)
    turns = (*state.turns[-repeats.window :], observed or repeats.observe(turn))
    state = replace(state, turns=turns)
    now = Exchange(
        index=state.index, observed=turns[-1], reply=read_reply(turn), repeat=repeats.find(turns)
    )
    slot, occasion = target_of(state, now)
    now = replace(now, slot=slot, occasion=occasion)
    return replace(state, index=state.index + 1, now=now, beliefs=with_turn(state, now))


def _move(decision: Decision, turn: Turn) -> Move:
    state, conduct = decision.state, turn.conduct
    if conduct and conduct.busy:
        return NO_MOVE
    if state.is_duplicate:
        # Rule 9: it gets the same reply. The bot must not now see a turn that was kept from it.
        made = conduct.move if conduct else None
        if made is None or made.follows:
            return NO_MOVE
        return made if made.name in QUESTIONS else Move("repeat")
    if state.made and state.made.name in QUESTIONS:
        return conclude(decision, state.made)
    return decision.move()


def _verdict(decision: Decision, move: Move) -> Verdict:
    state, now, belief = decision.state, decision.now, decision.belief
    link, observed = now.repeat.link, now.observed
    repeats = kind = match = None
    if link and now.repeat.is_repeat:
        earlier = state.turns[-1 - link.distance]
        repeats = now.index - link.distance
        kind = explain.kind(link, earlier, observed)
        match = explain.match(link, earlier, observed, state.setup.repeats.scores)
    # After a refusal the bot will ask again, so what follows that is as good as certain.
    advised = move.then if move.then and move.name == "none" and now.occasion == "refusal" else move
    in_trouble = now.slot and (belief.failures > 1 or belief.refusals or now.occasion != "answer")
    return Verdict(
        turn=now.index,
        probability=now.repeat.probability,
        zone=now.repeat.zone,
        repeats=repeats,
        kind=kind,
        values=_values(decision, move, bool(in_trouble)),
        advice="none" if advised.tack == "go_on" else _ADVICE.get(advised.name, "none"),
        slot=now.slot if in_trouble else None,
        refused=_refused(decision) if in_trouble else (),
        attempt=max(1, belief.failures) if now.occasion else 1,
        sources=explain.sources(observed),
        evidence=explain.evidence(link) if link else {},
        match=match,
    )


def _refused(decision: Decision) -> tuple[str, ...]:
    refused = (each.value for each in decision.belief.refusals if each.by == "caller")
    return tuple(
        {decision.belief.kind.key(value): value for value in reversed(list(refused))}.values()
    )[::-1]


def _values(decision: Decision, move: Move, in_trouble: bool) -> dict[str, list[Candidate]]:
    """Known values by their sound, and the belief for the slot that the turn is about."""
    state, now = decision.state, decision.now
    values = {}
    for slot, chances in state.setup.repeats.known_values(state.turns).items():
        field, spotted = state.setup.fields[slot], now.observed.spotted
        # Rule 6: a training example is no candidate unless the caller was heard to say it.
        heard = chances if field.is_closed or not spotted else dict(spotted.heard_values(slot))
        best = sorted(chances.keys() & heard, key=lambda value: (-chances[value], value))[
            :MOST_OFFERS
        ]
        kind = state.belief(slot, now.turn.language).kind
        values[slot] = [
            Candidate(field.values[v], round(chances[v], 4), kind.read(v) or v) for v in best
        ]
    field = decision.belief.field
    if now.slot and (in_trouble or (field.is_stated and decision.attempt)):
        offers = decision.offers if decision.attempt or move.offer else []
        if move.offer:
            offers = [move.offer, *(each for each in offers if each.value != move.offer.value)]
        values[now.slot] = [_candidate(offer) for offer in offers[:MOST_OFFERS]]
    return {slot: candidates for slot, candidates in values.items() if candidates}


def _candidate(offer: Offer) -> Candidate:
    value = offer.value if isinstance(offer.value, str) else offer.words
    return Candidate(value, offer.probability, offer.canonical or value)
