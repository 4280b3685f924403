"""The ten rules of docs/how-it-works.md, for random bots and callers who do their worst.

Each is judged by what the caller meant and the bot did. SAYAGAIN_CALLS sets how many calls are
tried, and any number but the default draws new ones on every run.
"""

import os

from hypothesis import HealthCheck, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tests.dialogue import judge, nlu
from tests.dialogue.call import Call, Speech
from tests.dialogue.caller import AGAIN, ASIDES, HESITATIONS, WAYS, Caller
from tests.dialogue.design import chance, designs

CALLS = os.environ.get("SAYAGAIN_CALLS")


class HostileCall(RuleBasedStateMachine):
    call = None

    @initialize(design=designs, rng=chance)
    def dials(self, design, rng):
        self.call = Call(design)
        self.caller = Caller(self.call, rng)
        self.judged = 0
        noise = rng.choice([0, 0.5, 0.5])
        for _ in range(rng.randint(1, 5 if noise else 10)):
            self.call.say(self.caller.goes_along(rng, noise))

    @rule(rng=chance)
    def goes_along(self, rng):
        """Up to the next question of sayagain's, where there is the most to go wrong."""
        self.judged = len(self.call.beats)
        for _ in range(rng.randint(1, 6)):
            if self.call.say(self.caller.goes_along(rng)).question_after:
                break

    @rule(rng=chance)
    def agrees_to_anything(self, rng):
        self.says(self.caller.agrees(rng), rng)

    @rule(rng=chance)
    def refuses(self, rng):
        self.says(rng.choice([self.caller.refuses, self.caller.denies])(rng), rng)

    @rule(rng=chance)
    def strays(self, rng):
        act, texts = rng.choice(
            [
                ("stop", nlu.STOP),
                ("hesitation", HESITATIONS),
                ("aside", ASIDES),
                ("request", nlu.REQUESTS),
                ("again", AGAIN),
                ("silence", ("",)),
                ("echo", self.call.bot.out.texts[-1:]),
            ]
        )
        self.says(Speech(act, (rng.choice(texts),)), rng)

    @rule(rng=chance, agrees=st.booleans())
    def presses_a_button(self, rng, agrees):
        yes, no = Speech("yes", ("/affirm",)), Speech("refusal", ("/deny",), says_no=True)
        self.says(yes if agrees else no, rng)

    @rule(rng=chance, way=st.sampled_from(list(WAYS)))
    def corrects(self, rng, way):
        self.says(self.caller.gives(rng, self.caller.topic(rng), way), rng)

    @rule(rng=chance)
    def changes_mind(self, rng):
        self.says(self.caller.changes_mind(rng), rng)

    @rule(rng=chance)
    def insists(self, rng):
        self.judged = len(self.call.beats)
        speech = self.caller.gives(rng, self.caller.topic(rng), "plain", noise=0.3)
        for _ in range(rng.choice([1, 2, 3, 8])):
            self.call.say(speech)

    @precondition(lambda self: self.call and self.call.beats)
    @rule()
    def is_delivered_twice(self):
        self.judged = len(self.call.beats)
        self.call.say(self.call.beats[-1].speech, is_duplicate=True)

    def says(self, speech, rng):
        self.judged = len(self.call.beats)
        self.call.say(speech)
        if rng.random() < 0.5:
            self.call.say(self.caller.goes_along(rng))

    def holds(self, *properties):
        for end in range(self.judged + 1, len(self.call.beats) + 1):
            for check in properties:
                check(self.call.design, self.call.beats[:end])

    def teardown(self):
        if self.call:
            note(self.call.transcript())

    @invariant()
    def rule_1_a_refusal_is_never_lost(self):
        self.holds(judge.a_no_reaches_the_bot)

    @invariant()
    def rule_2_only_a_yes_is_a_yes(self):
        self.holds(judge.nothing_else_commits, judge.no_yes_is_passed_on)
        self.holds(judge.a_yes_commits, judge.again_repeats)

    @invariant()
    def rule_3_no_action_runs_twice_or_with_a_changed_value(self):
        self.holds(judge.no_second_payment, judge.no_unheard_value_is_paid, judge.claims_are_true)

    @invariant()
    def rule_4_a_confirmed_value_changes_only_by_a_fresh_confirmation(self):
        self.holds(judge.confirmed_values_stay)

    @invariant()
    def rule_5_the_bot_gets_the_first_try(self):
        self.holds(judge.new_values_are_tried, judge.insisting_works, judge.failure_comes_first)

    @invariant()
    def rule_6_talk_is_not_a_value(self):
        self.holds(judge.offers_are_values, judge.denied_values_are_not_offered)

    @invariant()
    def rule_7_a_repaired_value_arrives_as_an_ordinary_message_would(self):
        self.holds(judge.values_are_the_extractors)

    @invariant()
    def rule_8_where_sayagain_cannot_tell_it_does_nothing(self):
        self.holds(judge.opaque_slots_are_left_alone, judge.only_available_moves_are_made)

    @invariant()
    def rule_9_a_repeat_is_not_always_a_correction(self):
        self.holds(judge.good_answers_go_through, judge.a_second_delivery_adds_nothing)

    @invariant()
    def rule_10_no_loop_is_endless(self):
        self.holds(judge.the_bot_gets_a_turn_in_the_end)


TestHostileCall = HostileCall.TestCase
TestHostileCall.settings = settings(
    max_examples=int(CALLS or 250),
    stateful_step_count=15,
    derandomize=CALLS is None,
    database=None,
    report_multiple_bugs=False,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
