import pytest

from sayagain.call import Call
from sayagain.logs.records import RawCall, Record
from sayagain.report import tally
from sayagain.report.mishearings import mishearings
from sayagain.report.showcase import Showcase
from sayagain.report.tally import CallScore, RepeatCount, Tally, template
from sayagain.turn import Prompt, Turn
from sayagain.verdict import Verdict


def tally_of(turns, repeats):
    """`repeats` maps a turn to the earlier one that it repeats."""
    blank = [None] * len(turns)
    verdicts = [Verdict(turn=index, repeats=repeats.get(index)) for index in range(len(turns))]
    one = Tally()
    one.add(Call(id="c", caller="c", turns=turns, truth=blank, audio=blank), verdicts)
    return one


def test_the_question_whose_answer_was_lost_is_blamed():
    origin, time = Prompt("From where?", asks="origin"), Prompt("When?", asks="time")
    counts = tally_of([Turn.heard("austin", bot=origin), Turn.heard("austin", bot=time)], {1: 0})
    assert counts.prompts.worst(5) == [RepeatCount("From where?", 1, 1)]
    assert counts.slots.worst(5) == [RepeatCount("origin", 1, 1)]


@pytest.mark.parametrize(
    ("text", "values", "blanked"),
    [
        ("From Thai Town to thai.", {"a": "thai", "b": "thai town"}, "From {b} to {a}."),
        (
            "Bus 61 to  Rome? Promenade?",
            {"city": "rome", "none": ""},
            "Bus # to {city}? Promenade?",
        ),
        ("東京ですか", {"city": "東京"}, "{city}ですか"),
    ],
)
def test_uses_of_one_prompt_count_together(text, values, blanked):
    assert template(Prompt(text, values=values)) == blanked


@pytest.mark.parametrize(
    ("attempts", "pairs"),
    [
        (["more can food", "Moroccan food."], [("more can", "moroccan")]),
        (["boston", "often", "austin"], [("boston", "austin"), ("often", "austin")]),
        (["four five three two", "4532."], []),
        (["i want thai food", "give me thai food"], []),
    ],
)
def test_mishearings_lead_to_the_last_attempt(attempts, pairs):
    repeats = [Verdict(turn=index, repeats=index - 1) for index in range(1, len(attempts))]
    assert mishearings([Turn.heard(text) for text in attempts], repeats) == pairs


def test_endless_different_prompts_do_not_push_out_the_common_one(monkeypatch):
    monkeypatch.setattr(tally, "_MOST_ENTRIES", 20)
    total = Tally()
    for number in range(200):
        prompts = Prompt("Where to?"), Prompt("a" * number)
        total.merge(tally_of([Turn.heard("rome", bot=bot) for bot in prompts], {1: 0}))
    assert len(total.prompts.answers) <= 20
    assert total.prompts.worst(1) == [RepeatCount("Where to?", 200, 200)]


def test_the_showcase_keeps_the_worst_and_a_sample_of_the_rest():
    showcase = Showcase(40)
    for number in range(1000):
        repeats = number * 7 % 1000
        showcase.offer(
            CallScore(-repeats, 1, f"c{number}", ""), RawCall("call", [Record("", 1, "")])
        )
    kept = [-call.score.minus_repeats for call in showcase.calls()]
    assert kept[:20] == list(range(999, 979, -1))
    assert len(kept) == 40 and min(kept) < 300


def test_the_showcase_holds_few_of_many_huge_calls():
    showcase, huge = Showcase(40), Record("", 1, " " * 5_000_000)
    for number in range(100):
        showcase.offer(CallScore(-number, 1, f"c{number}", ""), RawCall("call", [huge]))
    kept = [call.score.id for call in showcase.calls()]
    assert len(kept) == 4 and kept[:2] == ["c99", "c98"]
