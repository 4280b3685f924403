import json

import pytest

from sayagain import Detector
from sayagain.evaluation.capture import score_capture
from sayagain.evaluation.methods import OURS
from sayagain.logs.read import read_calls

SLOTS = {"booking": {"kind": "code", "pattern": "[A-Z]{2}[0-9]{4}"}}


def captured(folder, *callers):
    """Each caller means BD4815, and is a list of attempts with their hypotheses between bars."""
    asked = {
        "bot": {"text": "Which?", "asks": "booking"},
        "truth": {"values": {"booking": "BD4815"}},
    }
    calls = (
        {
            "id": str(n),
            "turns": [{"nbest": [{"text": t} for t in a.split("|")], **asked} for a in attempts],
        }
        for n, attempts in enumerate(callers)
    )
    (log := folder / "calls.jsonl").write_text("\n".join(map(json.dumps, calls)))
    return score_capture(list(read_calls([log])), Detector(values=SLOTS))["booking"]


def test_each_method_is_scored_by_the_attempt_at_which_it_is_first_right(tmp_path):
    capture = captured(
        tmp_path,
        ["B D 4 8 1 5"],
        ["B T 4 8 1 5", "B T 4 8 1 5|B D 4 8 1 5", "B D 4 8 1 5"],
        ["B D 4 8 1 9", "B D 4 8 1 fife"],
        ["X Y 1 2 3 4"],
    )
    assert capture.values == 4
    assert capture.right_within == {
        OURS: [0.25, 0.75, 0.75],
        "1-best": [0.25, 0.25, 0.5],
        "N-best with a skip list": [0.25, 0.5, 0.5],
    }


def test_calibration_error_is_how_far_the_offers_are_from_the_truth(tmp_path):
    right, wrong = (captured(tmp_path, [heard]) for heard in ("B D 4 8 1 5", "B D 4 8 1 6"))
    assert right.calibration_error < 0.5 < wrong.calibration_error
    assert right.calibration_error + wrong.calibration_error == pytest.approx(1, abs=0.15)
