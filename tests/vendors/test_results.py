import json

import pytest

from sayagain.errors import InputError
from sayagain.vendors.results import hypotheses, is_keypad

BOTH = [("boston", 0.61), ("austin", 0.58)]
TOP_SCORED = [("boston", 0.61), ("austin", None)]
ONE = [("boston", 0.61)]

GOOGLE = {
    "alternatives": [
        {"transcript": "boston", "confidence": 0.61},
        {"transcript": " austin", "confidence": 0.0},
    ]
}
DEEPGRAM = {"alternatives": [{"transcript": "boston", "confidence": 0.61, "words": []}]}
AZURE = {
    "RecognitionStatus": "Success",
    "NBest": [
        {"Confidence": 0.61, "Lexical": "boston", "Display": "Boston."},
        {"Confidence": 0.58, "Lexical": "austin", "Display": "austin"},
    ],
}
VONAGE = {
    "timeout_reason": "end_on_silence_timeout",
    "results": [{"confidence": str(score), "text": text} for text, score in BOTH],
}
VONAGE_KEYS = {"speech": {"results": []}, "dtmf": {"digits": "12", "timed_out": True}}
NLSML = """<?xml version="1.0" encoding="UTF-8"?>
<result xmlns="urn:ietf:params:xml:ns:mrcpv2">
  <interpretation confidence="{}"><instance>BOS</instance><input>boston</input></interpretation>
  <interpretation><instance>AUS</instance><input confidence="{}">austin</input></interpretation>
</result>"""
EMMA = """<emma:emma version="1.0" xmlns:emma="http://www.w3.org/2003/04/emma">
  <emma:one-of id="r" emma:medium="acoustic" emma:mode="voice">
    <emma:interpretation emma:confidence="0.61" emma:tokens="boston"/>
    <emma:interpretation emma:confidence="0.58" emma:tokens="austin"/>
  </emma:one-of>
</emma:emma>"""


def jambonz(event):
    top = [{"transcript": "boston", "confidence": 0.61}]
    return {"speech": {"alternatives": top, "vendor": {"name": "any", "evt": event}}}


def transcribe(text, confidence):
    items = [{"content": text, "confidence": confidence}, {"content": ".", "confidence": "0.0"}]
    return {"transcript": text, "items": items}


RESULTS = {
    "own": ({"nbest": [{"text": text, "score": score} for text, score in BOTH]}, BOTH),
    "own, bare": ({"nbest": ["boston", "austin"]}, [("boston", None), ("austin", None)]),
    "jambonz, Google": (jambonz(GOOGLE), TOP_SCORED),
    "jambonz, Deepgram": (jambonz({"channel": DEEPGRAM}), ONE),
    "jambonz, unknown engine": (jambonz({"id": 7}), ONE),
    "AudioCodes, Google": ({"recognitionOutput": {"results": [GOOGLE]}}, TOP_SCORED),
    "AudioCodes, Azure": ({"confidence": 0.61, "recognitionOutput": AZURE}, BOTH),
    "AudioCodes, joined": ({"recognitions": [{"recognitionOutput": AZURE}]}, BOTH),
    "AudioCodes, words": ({"confidence": 0.61, "words": [{"word": "boston", "offset": 9}]}, ONE),
    "VIER": ({"cvg_body": {"type": "SPEECH", "text": "boston", "confidence": 61}}, ONE),
    "Twilio": ({"CallSid": "CA1", "SpeechResult": "boston", "Confidence": "0.61"}, ONE),
    "Vonage": ({"speech": VONAGE, "dtmf": {"digits": None, "timed_out": False}}, BOTH),
    "Vonage, results alone": ({"speech": {"results": VONAGE["results"]}}, BOTH),
    "Vonage, speech alone": (VONAGE, BOTH),
    "Google": ({"results": [GOOGLE]}, TOP_SCORED),
    "Azure": (AZURE, BOTH),
    "Azure, simple": ({"RecognitionStatus": "Success", "DisplayText": "Hi."}, [("Hi.", None)]),
    "Deepgram, live": ({"type": "Results", "channel": DEEPGRAM}, ONE),
    "Deepgram, prerecorded": ({"results": {"channels": [DEEPGRAM]}}, ONE),
    "Deepgram, Flux": (
        {
            "transcript": "boston",
            "end_of_turn_confidence": 0.9,
            "words": [{"word": "boston", "confidence": 0.61}],
        },
        ONE,
    ),
    "Transcribe, batch": (
        {
            "results": {
                "transcripts": [{"transcript": "boston"}],
                "segments": [{"alternatives": [transcribe(t, str(s)) for t, s in BOTH]}],
            }
        },
        BOTH,
    ),
    "Transcribe, plain": ({"results": {"transcripts": [{"transcript": "hi"}]}}, [("hi", None)]),
    "Transcribe, live": (
        {
            "Transcript": {
                "Results": [
                    {"Alternatives": [{"Transcript": "boston", "Items": [{"Confidence": 0.61}]}]}
                ]
            }
        },
        ONE,
    ),
    "Lex": (
        {
            "inputTranscript": "boston",
            "transcriptions": [
                {"transcription": "boston", "transcriptionConfidence": 0.61},
                {"transcription": "austin", "transcriptionConfidence": {"score": 0.58}},
            ],
        },
        BOTH,
    ),
    "Vosk": (
        {"alternatives": [{"text": "a", "confidence": 212.4}, {"text": "b", "confidence": 210.9}]},
        [("a", 212.4), ("b", 210.9)],
    ),
    "Vosk, one": ({"text": "boston", "result": [{"word": "boston", "conf": 0.61}]}, ONE),
    "Whisper": (
        {"text": " Boston.", "segments": [{"text": " Boston.", "avg_logprob": -0.5}]},
        [("Boston.", -0.5)],
    ),
    "NLSML": ({"nlsml": NLSML.format(0.61, 0.58)}, BOTH),
    "NLSML, per cent": ({"nlsml": NLSML.format(61, 58)}, BOTH),
    "EMMA": ({"emma": EMMA}, BOTH),
}
PLACES = {
    "at the top": lambda result: result,
    "under a key": lambda result: {"caller": {"id": 7}, "asr": result},
    "as JSON text": lambda result: {"asr": json.dumps(result)},
}


def read(metadata):
    return [(entry.text, entry.score) for entry in hypotheses(metadata)]


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("vendor", RESULTS)
def test_every_vendor_gives_its_ranked_list(vendor, place):
    result, expected = RESULTS[vendor]
    assert read(PLACES[place](result)) == expected
    assert not is_keypad(PLACES[place](result))


def test_jambonz_shows_one_alternative_and_five_are_read():
    cities = ["boston", "austin", "houston", "aston", "bolton"]
    event = {"n_best": [{"confidence": 0.5, "lexical": city, "display": city} for city in cities]}
    assert [text for text, _ in read(jambonz(event))] == cities


def test_an_empty_first_alternative_is_skipped_and_rank_beats_confidence():
    entries = [("", 0.0), ("fifteen", 0.58), ("fifty", 0.61)]
    azure = {"NBest": [{"Lexical": text, "Confidence": score} for text, score in entries]}
    assert read(azure) == entries[1:]


def test_consecutive_stretches_are_joined_not_ranked():
    first = {"alternatives": [{"transcript": "to", "confidence": 0.61}]}
    expected = [("to boston", 0.61), ("to austin", None)]
    assert read({"results": [first, {"alternatives": [{}]}, GOOGLE]}) == expected
    assert read(jambonz([first, jambonz(GOOGLE)["speech"]])) == expected


@pytest.mark.parametrize(
    "metadata",
    [
        None,
        {},
        {"nbest": None},
        {"confidence": 0.4},
        {"speech": {"timeout_reason": "start_timeout"}, "dtmf": {"digits": "", "timed_out": True}},
        {"search": {"results": [{"text": "opening hours", "confidence": 0.9}]}},
        {"alternatives": ["red", "blue"], "results": 3, "vendor": "acme", "segments": ["gold"]},
        {"page": "<b>hello", "note": "{not json", "text": "hi", "result": "ok"},
        {"nlsml": "<result><interpretation><input><nomatch/></input></interpretation></result>"},
    ],
)
def test_other_metadata_holds_no_result(metadata):
    assert hypotheses(metadata) == ()
    assert not is_keypad(metadata)


@pytest.mark.parametrize(
    ("metadata", "cause"),
    [
        ({"nbest": "boston"}, "must be a list"),
        ({"nbest": [7]}, "text or an object"),
        ({"nbest": [{"text": 7}]}, "must be a string"),
        ({"nbest": [{"txt": "boston"}]}, "needs a `text` key"),
        ({"nbest": [{"text": "a", "score": "high"}]}, "must be a number"),
        ({"nbest": ["a"] * 501}, "limit is 500"),
        ({"nbest": ["a" * 10_001]}, "limit is 10,000"),
        ({"results": [GOOGLE] * 2000}, "limit is 10,000"),
        ({"nlsml": "<result><interpretation>"}, "not well-formed"),
        (
            {"nlsml": '<!DOCTYPE r [<!ENTITY a "b">]><r><interpretation tokens="&a;"/></r>'},
            "declares XML entities",
        ),
    ],
)
def test_bad_results_name_their_cause(metadata, cause):
    with pytest.raises(InputError, match=cause):
        hypotheses(metadata)


@pytest.mark.parametrize(
    "metadata",
    [
        {"keypad": True},
        {"reason": "dtmfDetected", "digits": "12"},
        {"CallSid": "CA1", "Digits": "12"},
        VONAGE_KEYS,
        {"cvg_body": {"type": "DTMF", "text": "12"}},
        {"inputMode": "DTMF", "inputTranscript": "12"},
        {"nlsml": '<result><interpretation><input mode="dtmf">1</input></interpretation></result>'},
        {"emma": EMMA.replace("voice", "dtmf")},
    ],
)
def test_keypad_turns_are_told_apart(metadata):
    assert is_keypad(metadata)


def test_vonage_keys_are_the_words_of_their_turn():
    assert read(VONAGE_KEYS) == [("12", None)]


@pytest.mark.parametrize(
    "saved",
    [
        '{"nbest": ["boston"]}',
        "<result><interpretation><input>boston</input></interpretation></result>",
    ],
)
def test_a_result_kept_as_text_may_begin_with_a_byte_order_mark(saved):
    assert [entry.text for entry in hypotheses({"asr": f"\ufeff{saved}"})] == ["boston"]


@pytest.mark.parametrize("metadata", [{"<mrcp>": 5}, {"_mrcp": 5}, {"note": "{\ud83d"}])
def test_odd_metadata_holds_no_result(metadata):
    assert (hypotheses(metadata), is_keypad(metadata)) == ((), False)


@pytest.mark.parametrize(
    "own",
    [
        {"page": "<p>An interpretation<br>of dreams"},
        {"customer": {"text": "a note", "segments": ["gold"]}},
        {"sms": {"text": "a note", "segments": 2}},
    ],
)
def test_a_bots_own_metadata_does_not_pass_for_a_result(own):
    assert [one.text for one in hypotheses(own | {"call": {"asr": GOOGLE}})] == ["boston", "austin"]


def test_a_display_form_is_kept_beside_the_words_as_spoken():
    def forms(metadata):
        return [(entry.text, entry.display) for entry in hypotheses(metadata)]

    assert forms(AZURE) == [("boston", "Boston."), ("austin", None)]
    amount = {"NBest": [{"Lexical": "fifteen dollars", "ITN": "$15"}]}
    joined = {"recognitions": [{"recognitionOutput": amount}, {"recognitionOutput": AZURE}]}
    assert forms(joined)[0] == ("fifteen dollars boston", "$15 Boston.")
    words = [{"word": "to", "punctuated_word": "To"}, {"word": "ann", "punctuated_word": "Ann."}]
    deepgram = {"alternatives": [{"transcript": "to ann", "words": words}]}
    assert forms(deepgram) == [("to ann", "To Ann.")]
    assert forms({"nbest": [{"text": "two", "display": "2"}]}) == [("two", "2")]
