import asyncio
import json

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from sayagain.call import Call
from sayagain.speech.sound import Sound
from sayagain.testing.call import play
from sayagain.testing.export import as_test
from sayagain.testing.files import read_scripts
from sayagain.testing.message import as_message
from sayagain.testing.target import Target
from sayagain.turn import Hypothesis, Prompt, Turn
from sayagain.vendors.results import hypotheses
from sayagain.verdict import Verdict
from tests.testing.runs import CONVERSATIONS, sayagain


def exported(folder, turns, name="c1"):
    blanks = [None] * len(turns)
    call = Call(id=name, caller="", turns=turns, truth=blanks, audio=blanks)
    verdicts = [Verdict(turn=number) for number in range(len(turns))]
    (path := folder / "c1.calls.yml").write_text(as_test(call, verdicts), "utf-8")
    return read_scripts(path)[0]


@settings(max_examples=50, deadline=None)
@given(st.text(min_size=1) | st.sampled_from(["null", "~", "a: b", "a #b", "- a", "a, b", " a"]))
def test_any_text_survives(tmp_path_factory, text):
    turn = Turn.heard(text, text, bot=Prompt(text))
    script = exported(tmp_path_factory.getbasetemp(), [turn], name=text)
    assert (script.name, script.steps[0].heard) == (text, [text, text])


def test_scores_sound_buttons_and_keys_survive(tmp_path):
    nbest = Hypothesis("seven", -1e-7), Hypothesis("eleven")
    sound = Sound.from_posteriors(np.eye(8).repeat(10, axis=0))
    unspoken = [Turn(nbest=(Hypothesis(text),), spoken=False) for text in ("/greet", "007", "")]
    steps = exported(tmp_path, [Turn(nbest=nbest, sound=sound), *unspoken]).steps
    spoken, *others = (as_message(step, tmp_path) for step in steps)
    assert hypotheses(spoken.metadata) == nbest
    assert Sound.unpack(spoken.metadata["sound"]) == sound
    assert [message.label for message in others] == ["/greet", "007 (keypad)", "0000 (keypad)"]


def test_a_live_call_found_in_replay_passes_as_a_test(tmp_path, capsys, run_on_bus):
    script = read_scripts(CONVERSATIONS / "repairs.calls.yml")[0]
    outcomes = asyncio.run(play(script, tmp_path, Target().connect(CONVERSATIONS)))
    tracker = {"sender_id": "c1", "events": [e for outcome in outcomes for e in outcome.events]}
    (log := tmp_path / "tracker.json").write_text(json.dumps(tracker))
    sayagain(capsys, "replay", log, "--export", "c1", "--export-to", tmp_path)
    assert "verdict: repeat" in (tmp_path / "c1.calls.yml").read_text()
    code, output = run_on_bus(tmp_path)
    assert code == 0, output
