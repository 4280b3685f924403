"""Every parser, fed damaged copies of good input: it gives a result or an InputError, no more."""

import base64
import json
from contextlib import suppress
from random import Random

import numpy as np
import pytest

from sayagain import Detector, InputError, Turn
from sayagain.detect.file import SHIPPED
from sayagain.logs.read import read_calls, read_values
from sayagain.speech.fields import parse_posteriors, sound_from
from sayagain.speech.frontend import FrontEnd
from sayagain.speech.sound import Sound
from sayagain.vendors.results import hypotheses, is_keypad
from tests.logs.samples import broker_lines, events_of, misheard_call
from tests.robustness.formats import CLIP, TRACKER
from tests.vendors.test_results import RESULTS

ODD = [None, True, 0, -1, 1e308, 10**30, float("nan"), "", "x" * 300, "\ud800", "/\0", [], {}, [[]]]
ODD += [[None], ["a", 1], {"text": None}, {"text": {"text": []}}, "<a>", '{"nbest": 3}']
detector = Detector(values={"time": ["seven p m", "eleven p m"]})


def damaged(data, rng):
    """A copy of JSON-like data with one part dropped or replaced."""
    if not isinstance(data, dict | list) or not data or rng.random() < 0.12:
        if isinstance(data, str) and data and rng.random() < 0.5:
            return scrambled(data.encode(), rng).decode(errors="replace")
        return rng.choice(ODD)
    copy = data.copy()
    key = rng.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    if rng.random() < 0.15:
        del copy[key]
    else:
        copy[key] = damaged(copy[key], rng)
    return copy


def scrambled(data, rng):
    start = rng.randrange(len(data))
    stop = rng.choice([start, start + 1, start + 5, len(data)])
    return data[:start] + rng.choice([b"", rng.randbytes(2), b'"', b",", b"\n", b"9"]) + data[stop:]


def survivors(use, good, damage, rounds):
    """How many damaged copies were used without an error. The undamaged one must be."""
    use(good)
    rng, count = Random(0), 0
    for _ in range(rounds):
        with suppress(InputError):
            use(damage(good, rng))
            count += 1
    return count


def judge(turns):
    for verdict in detector.replay(turns):
        assert 0 <= verdict.probability <= 1
        json.dumps(verdict.to_dict(), allow_nan=False)


@pytest.mark.parametrize("vendor", RESULTS)
def test_vendor_results(vendor):
    def use(result):
        metadata = {"result": result}
        is_keypad(metadata)
        judge([Turn(nbest=hypotheses(metadata))] * 2)

    assert survivors(use, RESULTS[vendor][0], damaged, 150)


def test_posteriors():
    frames = np.repeat(np.eye(6)[[0, 1, 2, 3, 4, 5, 1, 0]], 9, axis=0).tolist()
    good = {"frames": frames, "frame_rate": 100, "phones": ["sil", *"abcde"], "silence": ["sil"]}
    original = Turn(sound=parse_posteriors(good))

    def use(value):
        judge([original, Turn(sound=parse_posteriors(value))])

    assert survivors(use, good, damaged, 400)


def test_packed_sound():
    sound = FrontEnd().listen(CLIP)

    def use(packed):
        judge([Turn(sound=sound), Turn(sound=Sound.unpack(packed))])

    assert survivors(use, sound.pack(), damaged, 400) < 400


def test_audio():
    front_end = FrontEnd()

    def use(audio):
        judge([Turn(sound=sound_from({"audio": base64.b64encode(audio).decode()}, front_end))] * 2)

    assert survivors(use, CLIP.read_bytes(), scrambled, 60) < 60


LOGS = {
    "call log": [misheard_call()],
    "tracker": [{"sender_id": "c1", "events": events_of(misheard_call())}],
    "tracker with sayagain": [json.loads(TRACKER.read_text())],
    "broker": broker_lines(misheard_call()),
}


def replaying(path):
    def use(content):
        path.write_bytes(content)
        for call in read_calls([path]):
            judge(call.turns)

    return use


def lines(records):
    records = records if isinstance(records, list) else [records]
    return "\n".join(map(json.dumps, records)).encode()


@pytest.mark.parametrize("kind", LOGS)
def test_logs(kind, tmp_path):
    use = replaying(tmp_path / "log")
    assert survivors(lambda records: use(lines(records)), LOGS[kind], damaged, 400)
    assert survivors(use, lines(LOGS[kind]), scrambled, 200)


def test_csv(tmp_path):
    good = b'call,text,bot,asks\nc1,Boston,"Where, please?",origin\nc1,Austin,Sorry?,origin\n'
    assert survivors(replaying(tmp_path / "log.csv"), good, scrambled, 400)


def test_values_files(tmp_path):
    def use(values):
        (tmp_path / "values.json").write_text(json.dumps(values))
        known = Detector(values=read_values(tmp_path / "values.json"))
        known.replay([Turn.heard("Boston")] * 2)

    assert survivors(use, {"origin": ["Austin", "Boston"], "count": [1, 2]}, damaged, 60)


def test_model_files(tmp_path):
    good = json.loads(SHIPPED.read_text())
    for forest in "repeats", "values":
        del good[forest]["trees"][2:]

    def use(model):
        (tmp_path / "model.json").write_text(json.dumps(model))
        fitted = Detector(tmp_path / "model.json", values={"origin": ["Austin"]})
        for verdict in fitted.replay([Turn.heard("Boston"), Turn.heard("Austin")]):
            assert 0 <= verdict.probability <= 1

    assert survivors(use, good, damaged, 400)
