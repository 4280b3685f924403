"""Whether the bot is about to fail a caller again, and which value would get it moving."""

from collections import defaultdict
from typing import Any

from msgspec import Struct
from rasa.shared.core.slots import ListSlot, Slot

from sayagain.rasa.vocabulary import Vocabulary, entities_for, entity_mappings, takes_text
from sayagain.text.phrase import phrase
from sayagain.text.words import words
from sayagain.tracker.conventions import FALLBACK_INTENT
from sayagain.tracker.reader import Exchange, Reading, as_text
from sayagain.turn import Turn
from sayagain.verdict import Candidate, Verdict


class Offer(Struct, frozen=True):
    """A value for a slot, as the bot's extractors would give it and as a caller would say it."""

    value: Any
    words: str
    probability: float = 1.0


class Rival(Struct, frozen=True):
    """The bot's reading of a hypothesis, and its weight in this turn and in the earlier attempt."""

    reading: Reading
    weight: float
    earlier_weight: float


class Refused:
    """The values of one slot that the caller or a validator has turned down."""

    def __init__(self, slot: str, verdict: Verdict, history: list[Exchange], language: str) -> None:
        self._language = language
        values = [past.rejected[slot] for past in history if slot in past.rejected]
        values += verdict.refused if verdict.slot == slot else ()
        self._keys = {words(value, language) for value in values} - {()}

    def __contains__(self, offer: Offer) -> bool:
        spellings = (offer.words, as_text(offer.value))
        return any(words(spelling, self._language) in self._keys for spelling in spellings)


def is_bare_answer(turn: Turn) -> bool:
    """Whether a turn is a yes or a no and nothing more."""
    said = phrase(turn.text, turn.language)
    return said.opening is not None and not said.gist.content


def heard_for(slot: Slot, reading: Reading, asked: bool) -> Offer | None:
    """The value for a slot in the bot's own reading of a message."""
    found = entities_for(slot, reading.entities)
    # Two extractors may each report the same mention.
    values = list({repr(entity["value"]): entity["value"] for entity in found}.values())
    if isinstance(slot, ListSlot) and len(values) > 1:
        start, end = min(e.get("start", 0) for e in found), max(e.get("end", 0) for e in found)
        return Offer(values, reading.text[start:end] or as_text(values))
    if found:
        entity = found[-1]
        value = entity["value"]
        said = reading.text[entity.get("start", 0) : entity.get("end", 0)]
        # The value's own spelling is better, unless it is a code or a synonym.
        alike = not said or said.lower() == as_text(value).lower()
        return Offer(value, as_text(value) if alike else said)
    if asked and any(mapping["type"] == "from_text" for mapping in slot.mappings):
        return Offer(reading.text, reading.text)
    return None


def is_stuck(
    verdict: Verdict,
    turn: Turn,
    reading: Reading,
    history: list[Exchange],
    slot: Slot | None,
    vocabulary: Vocabulary,
) -> bool:
    """Whether this repeat would end like an earlier attempt: in fallback, or in a refused value."""
    if verdict.repeats is None:
        return False
    attempts = history[verdict.repeats - verdict.turn :]
    fell_back = any(past.fell_back for past in attempts)
    # With the same reading, the policies will fall back as they did just now.
    same_failure = history[-1].fell_back and _gist(history[-1].reading) == _gist(reading)
    asks = turn.bot.asks if turn.bot else None
    heard = heard_for(slot, reading, slot.name == asks) if slot else None
    if slot and heard:
        return same_failure or heard in Refused(slot.name, verdict, history, turn.language)
    if fell_back and reading.intent == FALLBACK_INTENT:
        return True
    if slot and slot.name == asks and not reading.entities and _needs_entity(slot):
        # The intent of a bare answer, without the entity, gets the bot no further.
        empty_handed = (FALLBACK_INTENT, *vocabulary.answer_intents(slot)[:1])
        earlier = attempts[0].turn.bot
        if reading.intent in empty_handed and (fell_back or (earlier and earlier.asks == asks)):
            return True
    return same_failure


def _needs_entity(slot: Slot) -> bool:
    return bool(entity_mappings(slot)) and not takes_text(slot)


def _gist(reading: Reading) -> tuple[str | None, list[str]]:
    return reading.intent, [entity["entity"] for entity in reading.entities]


def listed_offers(
    candidates: list[Candidate], slot: Slot, phrases: dict[str, str] | None
) -> list[Offer]:
    """The detector's candidates, with synonyms made one."""
    if phrases is None and _needs_entity(slot):
        return []  # These are hypotheses, and only an extractor can make them this slot's values.
    offers: dict[str, Offer] = {}
    for candidate in candidates:
        value = (phrases or {}).get(candidate.value, candidate.value)
        first = offers.get(value, Offer(value, candidate.value, 0.0))
        offers[value] = Offer(value, first.words, first.probability + candidate.probability)
    return list(offers.values())


def without_other_roles(offers: list[Offer], slot: Slot, reading: Reading) -> list[Offer]:
    """In "no, from Homburg to Bremen", Bremen is no rival to Homburg."""
    own = {as_text(entity["value"]).casefold() for entity in entities_for(slot, reading.entities)}
    taken = {as_text(entity["value"]).casefold() for entity in reading.entities} - own
    kept = [offer for offer in offers if not (own and as_text(offer.value).casefold() in taken)]
    left = max(0.1, 1 - sum(offer.probability for offer in offers if offer not in kept))
    return [Offer(offer.value, offer.words, offer.probability / left) for offer in kept]


def rival_offers(slot: Slot, rivals: list[Rival], refused: Refused, repeated: bool) -> list[Offer]:
    """The values that the bot's extractors found in weighted hypotheses, by share of weight."""
    first: dict[str, Offer] = {}
    weights: defaultdict[str | None, float] = defaultdict(float)
    for rival in rivals:
        heard = heard_for(slot, rival.reading, asked=False)
        weight = rival.weight + repeated * rival.earlier_weight
        if heard is None:
            weights[None] += weight
        elif weight and heard not in refused:
            first.setdefault(repr(heard.value), heard)
            weights[repr(heard.value)] += weight
    total = sum(weights.values())
    return [Offer(offer.value, offer.words, weights[key] / total) for key, offer in first.items()]


def merge_offers(trusted: list[Offer], others: list[Offer], language: str) -> list[Offer]:
    """One entry for each value, best first. The others share what the trusted ones leave."""
    rest = max(0.0, 1 - sum(offer.probability for offer in trusted))
    merged: dict[object, Offer] = {}
    for offers, share in (trusted, 1.0), (others, rest):
        for offer in offers:
            key = words(as_text(offer.value), language) or repr(offer.value)
            first = merged.get(key, Offer(offer.value, offer.words, 0.0))
            total = round(first.probability + share * offer.probability, 3)
            merged[key] = Offer(first.value, first.words, min(total, 1.0))
    return sorted(merged.values(), key=lambda offer: -offer.probability)
