"""What to do about a turn when no question of sayagain's is open. Every threshold is here.

The rules that a repair obeys are numbered in docs/how-it-works.md.
"""

from functools import cached_property

from msgspec.structs import replace

from sayagain.dialogue.state import CallState, Exchange
from sayagain.move import NO_MOVE, Move, MoveName, Offer
from sayagain.repair.belief import Attempt
from sayagain.repair.symbols import say_symbol
from sayagain.repair.weighing import is_edit

# A guess is worth a question if the bot would otherwise fail. Where it might not, or where a
# wrong guess costs a turn more than its failure would, the guess has to be likely.
WORTH_ASKING, LIKELY = 0.15, 0.4
# The caller's own correction is put in without a question.
SURE = 0.55
# Two values that differ in one symbol are asked about together if they share this much.
CLOSE_PAIR = 0.7
# After two escalations the bot's own handling takes over: a third would trap the caller in a loop.
MAX_ESCALATIONS = 2
MAX_WITHHELD = 5
# How often one question is put, counting "say that again".
MAX_ASKED = 3


class Decision:
    """The turn `now`, about one slot. `cause` is the turn that began the repair."""

    def __init__(self, state: CallState, now: Exchange) -> None:
        self.state, self.now, self.cause = state, now, state.held or now
        self.belief = belief = state.belief(now.slot, now.turn.language)
        self.question, self.slot, self._wiring = state.question, now.slot, belief.field.wiring
        self.form = self.question.conduct.form
        is_own = bool(belief.attempts) and belief.attempts[-1].index == now.index
        self.attempt: Attempt | None = belief.attempts[-1] if is_own else None

    @cached_property
    def offers(self) -> list[Offer]:
        belief = self.belief
        if not (self.slot and belief.field.is_repairable):
            return []
        if self.cause.occasion == "return" and belief.held:
            # A correction cannot be the value that the slot holds.
            belief = belief.refusing(self.now.index, belief.held, belief.held_words)
        return self.state.setup.offers.of(belief, self.question.conduct.known.get(self.slot, ()))

    def move(self) -> Move:
        if self.now.occasion is None or self.state.withheld >= MAX_WITHHELD:
            return NO_MOVE
        if self.slot is None:
            return self._about_request()
        if not self.belief.field.is_repairable:
            return NO_MOVE
        return self.about_answer() if self.now.occasion == "answer" else self._about_earlier()

    def _about_request(self) -> Move:
        lost = (
            self.question.conduct.fell_back
            if self.now.turn.conduct
            else bool(self.now.observed.question and self.now.observed.question.trouble)
        )
        if self.belief.failures < 2 or not (lost or self._has_escalated) or self.now.says_no:
            return NO_MOVE
        return self.give_up() if self._fails_as_before else NO_MOVE

    def about_answer(self) -> Move:
        """The bot asked for the slot. Rule 5: it gets the first try at anything new."""
        belief, attempt = self.belief, self.attempt
        if attempt is None or not (len(belief.attempts) > 1 or belief.refusals):
            return NO_MOVE
        if self._is_mid_number:
            return self._allowed(Move("reask", self.slot, tack="go_on")) or NO_MOVE
        if attempt.heard is None:
            return self._about_no_value()
        if refusal := belief.refusal_of(attempt.heard):
            return self._about_refused_value(attempt.heard, refusal.index)
        if belief.was_rejected(attempt.taken or attempt.heard):
            # The caller may well mean just what the validator turned down.
            offer = self.ask(WORTH_ASKING if self._best_was_heard else LIKELY)
            return offer or (self.passing() if self._wiring else self.give_up())
        if self._is_a_part(attempt.heard) or not self._bot_takes_it:
            return self.ask(WORTH_ASKING) or self.passing()
        return self.passing()

    def _about_no_value(self) -> Move:
        if own := self.own_value:
            # Spelled, or told how to mend: the bot would take the talk for the value.
            checks = self.belief.checked_at is not None and not self.needs_extractor(own)
            return self.replacing(own) if checks else self.ask(0) or self.passing()
        if self.now.turn.parse and self.slot in self.now.fills:
            return self.ask(WORTH_ASKING) or self.passing()
        if offer := self.ask(WORTH_ASKING):
            return offer
        return self.give_up() if self._fails_as_before else self.passing()

    def _about_refused_value(self, heard: str, refused_at: int) -> Move:
        belief = self.belief
        same = [a.index for a in belief.attempts if a.heard and belief.kind.same(a.heard, heard)]
        is_news = len(same) == 1 and len(belief.attempts) > 1
        if is_news or sum(index > refused_at for index in same) > 1:
            # Rule 5: the caller insists, so they get the value or are asked about it.
            if belief.was_offered(heard) if not is_news else belief.read_back_at is not None:
                return self.passing()
            return self._allowed(Move("confirm", self.slot, self._as_heard(heard))) or NO_MOVE
        return self.ask(WORTH_ASKING) or self.give_up(regardless=True)

    def _about_earlier(self) -> Move:
        """The turn objects to a value that the bot has read back."""
        if self.attempt is None:
            guess = self.belief.failures > 1 and self.reach and self.ask(LIKELY)
            return guess or self.passing()
        own, fills = self.own_value, self.now.fills
        asks = self.question.prompt.asks
        if not self.reach or (self._holds_several and not (own and isinstance(own.value, list))):
            return self._without_a_value() if self.reach else NO_MOVE
        if own and self.slot in fills and asks not in fills and self.attempt.heard:
            return NO_MOVE  # The bot's own mappings take the correction, and misfile nothing.
        if own and self.may_replace(own):
            return self.replacing(own)
        heard = self.attempt.heard
        restated = (
            self.cause.occasion == "return"
            and heard
            and self.belief.holds(heard)
            and not self.belief.refusal_of(heard)
        )
        if restated and not self._best_was_heard:
            is_lost = (
                self.question.awaits_yes
                and self.form
                and not fills
                and self.now.intent in ("answer", "unclear")
            )
            return Move("repeat") if is_lost else NO_MOVE
        return self.ask(LIKELY if restated else WORTH_ASKING) or self._without_a_value()

    def _without_a_value(self) -> Move:
        """Rule 1: a no to the bot's question reaches the bot."""
        if self.cause.occasion == "return" or self.question.may_take_no or not self.can_ask:
            return self.passing()
        if self.attempt and (self.attempt.heard or self.now.repeat.is_repeat):
            return self.give_up(regardless=True)
        return self.passing()

    # What can be done.

    @cached_property
    def reach(self) -> MoveName | None:
        """What a yes to a new value would lead to. None where sayagain cannot tell (rule 8)."""
        wiring, question = self._wiring, self.question
        if wiring is None or question.prompt.asks == self.slot:
            return "replace"
        if self.form:
            return (
                "replace"
                if self.form in wiring.filled_in
                and not (self.belief.is_used and self.form not in wiring.asked_in)
                else None
            )
        if question.may_take_no:
            # Rules 1 and 3: the bot gets its no, with the right value in it, and nothing else.
            return "replace" if self.cause.intent == "no" and None in wiring.filled_in else None
        if self.belief.is_used:
            return "late" if "late" in self.state.setup.moves else None
        return None

    @property
    def can_ask(self) -> bool:
        """Whether the bot can be made to ask for the slot."""
        wiring = self._wiring
        return (
            wiring is None
            or self.question.prompt.asks == self.slot
            or bool(self.form and self.form in wiring.asked_in)
        )

    @cached_property
    def own_value(self) -> Offer | None:
        """The likeliest value, if the turn itself gives it and leaves little doubt."""
        attempt, kind = self.attempt, self.belief.kind
        if attempt is None:
            return None
        parse = self.now.turn.parse
        found = parse.found.get(self.slot or "") if parse else None
        if found and attempt.heard == found.words and not self._is_failed(found.words):
            # A rival is worth asking about only if it is the likelier.
            best = self.offers[0] if self.offers else None
            beaten = (
                best
                and best.probability >= SURE
                and best.value != found.value
                and not isinstance(found.value, list)
            )
            return None if beaten else found
        best = self.offers[0] if self.offers else None
        if best is None:
            return None
        said = attempt.heard or self.now.reply.edit.new
        if said and kind.same(said, best.words) and best.probability >= WORTH_ASKING:
            return best
        evidence = self.state.setup.offers.evidence(self.belief, attempt)
        follows = is_edit(kind, evidence) or (attempt.direct and self._is_a_part(said))
        return best if follows and best.probability >= SURE else None

    def may_replace(self, own: Offer) -> bool:
        """Rules 3 and 4: unasked, only a value that nobody has confirmed or used is replaced, and
        only while the caller is yet to hear the new one and answer the bot again."""
        belief, question, wiring = self.belief, self.question, self._wiring
        if self.cause.occasion != "refusal" or belief.is_confirmed or belief.given_at is None:
            return False
        if belief.is_used or self.reach != "replace" or self.needs_extractor(own):
            return False
        if question.may_take_no and not question.awaits_yes:
            return False  # "No onions" may be the answer to "Any note?"
        if wiring is None:
            return (
                self.now.repeat.zone != "new"
                or question.awaits_yes
                or not self._is_also_an_answer(own)
            )
        if not self.form or self._gives_more(own):
            return False
        if self._is_also_an_answer(own) and self.now.repeat.zone == "new":
            return False
        return self._can_announce or self.slot in question.conduct.restates

    def replacing(self, offer: Offer) -> Move:
        overwrites = self.question.prompt.asks != self.slot
        return Move("replace", self.slot, offer, announces=overwrites and self._can_announce)

    def ask(self, least: float) -> Move | None:
        """A question about the likeliest value that has not been asked about."""
        belief, setup = self.belief, self.state.setup
        fresh = [offer for offer in self.offers if not belief.was_offered(offer.words)]
        if self.own_value and not belief.was_offered(self.own_value.words):
            fresh, least = (
                [next((o for o in fresh if o.value == self.own_value.value), self.own_value)],
                0,
            )
        if (
            not fresh
            or len(belief.offered) >= setup.max_attempts
            or (self._holds_several and not isinstance(fresh[0].value, list))
        ):
            return None
        if fresh[0].probability < max(least, LIKELY * self._has_escalated * bool(least)):
            return None
        if choice := self._choice(fresh):
            return choice
        may_be_an_answer = self.cause.occasion == "return" or (
            self.question.may_take_no
            and not self.question.awaits_yes
            and self.cause.occasion == "refusal"
        )
        change = (
            may_be_an_answer
            and belief.held
            and self._allowed(Move("confirm_change", self.slot, fresh[0]))
        )
        return change or self._allowed(Move("confirm", self.slot, fresh[0]))

    def _choice(self, offers: list[Offer]) -> Move | None:
        first, second = offers[0], offers[min(1, len(offers) - 1)]
        symbols = self.belief.kind.one_difference(first.words, second.words)
        close = (
            second.probability >= WORTH_ASKING
            and first.probability + second.probability >= CLOSE_PAIR
        )
        # The answer picks a symbol, so the whole value is still to be read back by the bot.
        if not (
            symbols
            and close
            and self.belief.checked_at is not None
            and self.reach == "replace"
            and self.form
        ):
            return None
        a, b = (say_symbol(symbol, self.belief.language, True) for symbol in symbols)
        return self._allowed(
            Move("choose", self.slot, replace(first, spoken=a), replace(second, spoken=b))
        )

    def give_up(self, regardless: bool = False) -> Move:
        """Another way of asking, in the place of a failure that is certain."""
        if self._is_spent:
            return self._allowed(Move("escalate", self.slot)) or NO_MOVE
        if self._has_escalated or not (regardless or self.now.repeat.zone == "repeat"):
            return NO_MOVE
        tack = self.belief.kind.other_tack if self.slot else None
        with_tack = tack and self._allowed(Move("reask", self.slot, tack=tack))
        return with_tack or self._allowed(Move("reask", self.slot)) or NO_MOVE

    def passing(self) -> Move:
        """The bot gets the turn. Rule 5: what more is said comes only after it has failed."""
        if self.belief.failures < 2 or not self.can_ask:
            return NO_MOVE
        return Move(then=then) if (then := self._after_failure()) else NO_MOVE

    def _after_failure(self) -> Move | None:
        taken = self.attempt.taken if self.attempt else None
        if (
            self._wiring
            and taken
            and self.form in self._wiring.validated_in
            and self.now.occasion == "answer"
        ):
            others = [
                o
                for o in self.offers
                if o.words.casefold() != taken.casefold() and not self.belief.was_offered(o.words)
            ]
            if (
                others
                and others[0].probability >= LIKELY
                and len(self.belief.offered) < self.state.setup.max_attempts
            ):
                return self._allowed(Move("confirm", self.slot, others[0], follows=True))
        return self._allowed(Move("escalate", self.slot, follows=True)) if self._is_spent else None

    def _allowed(self, move: Move) -> Move | None:
        return move if (move.tack or move.name) in self.state.setup.moves else None

    # What the turn and the bot are like.

    @property
    def _has_escalated(self) -> bool:
        return bool(self.belief.escalations)

    @property
    def _is_spent(self) -> bool:
        belief = self.belief
        return (
            belief.failures >= self.state.setup.max_attempts
            and len(belief.escalations) < MAX_ESCALATIONS
        )

    @property
    def _bot_takes_it(self) -> bool:
        """An entity may be lost all the same: to a mapping's intent, or to a fallback."""
        parse = self.now.turn.parse
        return parse is None or (
            self.slot in parse.fills
            and (
                bool(self.form) or parse.intent != "unclear" or not self.question.conduct.fell_back
            )
        )

    @property
    def _fails_as_before(self) -> bool:
        """Whether the bot is sure to get nothing from the turn, and to do nothing about that."""
        parse, attempts = self.now.turn.parse, self.belief.attempts
        if parse is None:
            return self.now.repeat.is_repeat
        if parse.fills or self.question.conduct.ran or len(attempts) < 2:
            return False
        before = attempts[-2].turns[-1].turn
        same_words = before.text.casefold() == self.now.turn.text.casefold()
        validated = self._wiring is not None and self.form in self._wiring.validated_in
        if self.slot is None:
            return parse.intent == "unclear" or (same_words and self.question.conduct.fell_back)
        return same_words or (parse.intent in ("unclear", "answer") and not validated)

    @property
    def _can_announce(self) -> bool:
        """The bot never claims a change that a validator or a story might yet undo."""
        wiring = self._wiring
        sure = wiring is None or (self.form is not None and self.form not in wiring.validated_in)
        return sure and "announce" in self.state.setup.moves

    @property
    def _holds_several(self) -> bool:
        """There is no telling which of a list's values one new value replaces."""
        is_list = self._wiring is not None and self._wiring.is_list
        return is_list and ", " in (self.belief.held or self.belief.last_refused or "")

    @property
    def _best_was_heard(self) -> bool:
        heard = (
            entry.text
            for attempt in self.belief.attempts
            for entry in attempt.turns[-1].turn.nbest[:10]
        )
        kind = self.belief.kind
        return bool(self.offers) and any(
            kind.is_mentioned(self.offers[0].words, text) for text in heard
        )

    @property
    def _is_mid_number(self) -> bool:
        """Whether the caller, asked for a few digits at a time, has more to give."""
        made, kind, words = self.state.made, self.belief.kind, self.now.reply.words
        if not (made and made.tack in ("digits", "go_on") and kind.is_part(words)) or kind.read(
            words
        ):
            return False
        pieces = [attempt.heard or "" for attempt in self.belief.attempts]
        return kind.joined(pieces) is None

    def _is_a_part(self, words: str) -> bool:
        """Whether the words are only a piece of the likeliest value: "1989", or "Hill Street"."""
        kind, best = self.belief.kind, self.offers[0] if self.offers else None
        if not (words and best and best.probability >= LIKELY) or kind.same(words, best.words):
            return False
        if kind.takes_any_words:
            return len(words.split()) < len(best.words.split()) and kind.is_mentioned(
                words, best.words
            )
        return kind.read(words) is None and self._knows_its_form

    @property
    def _knows_its_form(self) -> bool:
        """A kind that was only inferred may be narrower than what the bot takes."""
        belief = self.belief
        taken = belief.held or belief.last_refused
        return (
            belief.field.is_stated
            or belief.field.pattern is not None
            or bool(taken and belief.kind.read(taken))
        )

    def _is_failed(self, words: str) -> bool:
        belief = self.belief
        return (
            bool(belief.refusal_of(words))
            or belief.was_rejected(words)
            or (self.cause.occasion == "return" and belief.holds(words))
        )

    def _is_also_an_answer(self, own: Offer) -> bool:
        asks, turn = self.question.prompt.asks, self.now.turn
        if turn.parse:
            return asks in turn.parse.found
        spotted = self.now.observed.spotted
        return spotted is not None and asks in spotted.leaders

    def _gives_more(self, own: Offer) -> bool:
        """A value for another slot in the same breath might complete the form, unheard."""
        parse = self.now.turn.parse
        return parse is not None and any(
            found.words != own.words and not self.belief.holds(found.words)
            for found in parse.found.values()
        )

    def needs_extractor(self, offer: Offer) -> bool:
        """Such a value goes through the bot's NLU while the caller says yes to it (rule 7)."""
        parse = self.now.turn.parse
        found = parse.found.get(self.slot or "") if parse else None
        return bool(self._wiring and self._wiring.needs_extractor) and not (
            found and found.value == offer.value
        )

    def _as_heard(self, heard: str) -> Offer:
        parse = self.now.turn.parse
        found = parse.found.get(self.slot or "") if parse else None
        value = self.belief.field.values.get(heard, heard)
        return replace(
            found or Offer(value, heard), probability=0.5, canonical=self.belief.kind.read(heard)
        )
