import base64
import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import soundfile
import soxr

from sayagain.errors import InputError
from sayagain.speech.audio import read_audio
from sayagain.speech.evidence import compare
from sayagain.speech.fields import sound_from
from sayagain.speech.frontend import FrontEnd
from sayagain.speech.models import PhoneNet
from tests.speech.builders import CLIPS, encoded, features

WORD = soundfile.read(CLIPS / "word.ogg", dtype="float32")[0]
TIMES = np.arange(16_000) / 8000
NOISE = np.random.default_rng(0).normal(size=len(TIMES))


@pytest.mark.parametrize("name", ["word", "word-slow", "word-raised"])
def test_a_word_is_found_in_a_sentence_however_it_is_said(front_end, name):
    sentence, word, other = (
        front_end.listen(CLIPS / f"{clip}.ogg") for clip in ("sentence", name, "other")
    )
    assert features(sentence, word)["sound_fit"] > 0.5 > features(sentence, other)["sound_fit"]
    assert compare(sentence, word).earlier_span == pytest.approx((0.85, 1.7), abs=0.2)


@pytest.mark.parametrize(
    ("format", "subtype", "rate", "channels"),
    [
        ("WAV", "PCM_16", 44_100, 2),
        ("WAV", "FLOAT", 16_000, 1),
        ("WAV", "ULAW", 8000, 1),
        ("WAV", "GSM610", 8000, 1),
        ("FLAC", "PCM_24", 48_000, 2),
        ("OGG", "VORBIS", 22_050, 1),
        ("OGG", "OPUS", 48_000, 1),
        ("MP3", "MPEG_LAYER_III", 44_100, 2),
    ],
)
def test_every_format_sounds_the_same(front_end, format, subtype, rate, channels):
    # In stereo the caller is on the second channel alone.
    samples = soxr.resample(WORD, 8000, rate)[:, None] * np.eye(channels)[-1]
    heard = front_end.listen(encoded(samples, rate, format, subtype))
    assert features(front_end.hear(WORD, 8000), heard)["sound_fit"] > 0.85


def test_raw_mulaw_is_named_by_its_suffix_or_its_encoding(front_end, tmp_path):
    raw = encoded(WORD, format="RAW", subtype="ULAW")
    (tmp_path / "turn.ULAW").write_bytes(raw)
    metadata = {"audio": base64.encodebytes(raw).decode(), "audio_encoding": "mulaw"}
    expected = front_end.listen(encoded(WORD, subtype="ULAW"))
    assert front_end.listen(tmp_path / "turn.ULAW") == sound_from(metadata, front_end) == expected


def test_gain_changes_the_level_and_little_else(front_end):
    found = features(front_end.hear(WORD / 10, 8000), front_end.hear(WORD, 8000))
    assert found["sound_louder"] == pytest.approx(20, abs=0.1)
    assert found["sound_fit"] > 0.99


def test_overloaded_speech_is_still_heard(front_end):
    overloaded = front_end.hear(np.clip(WORD * 8, -1, 1), 8000)
    assert features(front_end.hear(WORD, 8000), overloaded)["sound_fit"] > 0.6


NOT_SPEECH = {
    "empty": TIMES[:0],
    "one sample": TIMES[1:2],
    "silence": TIMES * 0,
    "offset": TIMES * 0 + 0.5,
    "dither": NOISE * 1e-4,
    "hiss": NOISE * 0.05,
    "click": (TIMES == 1) * 0.9,
    "click in hiss": (TIMES == 1) * 0.9 + NOISE * 0.002,
    "burst": NOISE * 0.3 * (abs(TIMES - 1) < 0.02),
    "clipped noise": np.sign(NOISE),
    "hum": np.sin(2 * np.pi * 60 * TIMES) * 0.3,
    "keypad": (np.sin(2 * np.pi * 770 * TIMES) + np.sin(2 * np.pi * 1336 * TIMES)) * 0.3,
    **{f"square {hz}": np.sign(np.sin(2 * np.pi * hz * TIMES)) for hz in (50, 120, 220, 440, 1000)},
}


@pytest.mark.parametrize("name", NOT_SPEECH)
def test_what_is_not_speech_matches_nothing(front_end, name):
    heard = front_end.listen(encoded(NOT_SPEECH[name]))
    assert not heard.has_speech
    assert compare(heard, heard).span is None


def test_no_bytes_are_an_empty_clip(front_end):
    assert front_end.listen(b"").seconds == 0


@pytest.mark.parametrize(
    ("audio", "cause"),
    [
        (b"this is not audio", "damaged, or is not WAV"),
        (encoded(WORD)[:30], "damaged"),
        (encoded(WORD, format="FLAC")[:3000], "damaged"),
        (encoded(np.zeros(61 * 8000), format="FLAC"), "limit of 60 s"),
        (encoded(WORD, rate=100), "100 Hz"),
        (encoded(WORD * np.nan, subtype="FLOAT"), "not numbers"),
        (CLIPS / "missing.wav", "cannot read .*missing.wav"),
    ],
    ids=["text", "header", "cut", "long", "rate", "nan", "missing"],
)
def test_bad_audio_is_refused_with_the_cause(audio, cause):
    with pytest.raises(InputError, match=cause):
        read_audio(audio)


@pytest.mark.parametrize("audio", [str(CLIPS / "word.ogg"), "https://example.com/a.wav", 3])
def test_metadata_never_names_a_file(front_end, audio):
    with pytest.raises(InputError, match="base64"):
        sound_from({"audio": audio}, front_end)


def test_threads_share_one_front_end(front_end):
    clips = sorted(CLIPS.glob("*.ogg")) * 3
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(FrontEnd().listen, clips)) == list(map(front_end.listen, clips))


def save_filter_bank(folder):
    """A real ONNX model of the hub's shape, whose logits are the levels of eight bands."""
    from onnx import TensorProto, helper, numpy_helper, save

    bands = np.sin(np.outer(np.arange(1, 9) * np.pi / 20, np.arange(320))) * np.hanning(320)
    constants = {"bands": bands[:, None].astype(np.float32), "axis": np.array([1])}
    nodes = [
        helper.make_node("Unsqueeze", ["input_values", "axis"], ["samples"]),
        helper.make_node("Conv", ["samples", "bands"], ["filtered"], strides=[320]),
        helper.make_node("Abs", ["filtered"], ["levels"]),
        helper.make_node("Transpose", ["levels"], ["logits"], perm=[0, 2, 1]),
    ]
    ends = [
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None)]
        for name in ("input_values", "logits")
    ]
    weights = [numpy_helper.from_array(value, name) for name, value in constants.items()]
    graph = helper.make_graph(nodes, "bands", *ends, weights)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    (folder / "onnx").mkdir()
    save(model, folder / "onnx/model.onnx")
    (folder / "vocab.json").write_text(json.dumps({"<pad>": 7}))


def test_a_model_in_a_folder_gives_its_own_phone_set(front_end, tmp_path):
    save_filter_bank(tmp_path)
    heard = FrontEnd(tmp_path).listen(CLIPS / "word.ogg")
    assert heard.phone_set[0] == 8
    assert heard.seconds == pytest.approx(len(WORD) / 8000, abs=0.03)
    assert features(heard, heard)["sound_fit"] == pytest.approx(1, abs=0.01)
    assert compare(heard, front_end.hear(WORD, 8000)).span is None


def test_a_folder_without_a_usable_model_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"has no model\.onnx"):
        FrontEnd(tmp_path).warm_up()
    (tmp_path / "model.onnx").write_text("not a model")
    with pytest.raises(InputError, match="not a speech model"):
        FrontEnd(tmp_path).warm_up()


def test_a_model_is_found_by_its_hub_name(tmp_path, monkeypatch):
    commit = "0" * 40
    entry = tmp_path / "models--acme--bands"
    for folder in "refs", f"snapshots/{commit}":
        (entry / folder).mkdir(parents=True)
    (entry / "refs/main").write_text(commit)
    save_filter_bank(entry / "snapshots" / commit)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert FrontEnd("acme/bands").listen(CLIPS / "word.ogg").phone_set[0] == 8
    with pytest.raises(InputError, match="neither a folder nor a model on the hub"):
        FrontEnd("acme/absent").warm_up()


@pytest.mark.parametrize("hops", [599, 601, 602, 1300])
def test_a_long_turn_gives_the_posteriors_that_it_would_in_one_piece(monkeypatch, hops):
    samples = np.resize(WORD, hops * 80)
    in_pieces, _ = PhoneNet().posteriors(samples)
    monkeypatch.setattr("sayagain.speech.models._PIECE_HOPS", 10_000)
    whole, _ = PhoneNet().posteriors(samples)
    # Each piece rounds to eight bits on a scale of its own.
    assert np.sqrt(in_pieces * whole).sum(axis=1).min() > 0.98
