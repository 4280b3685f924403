import hmac
import json
import time
from urllib.parse import urljoin
from xml.etree import ElementTree

import pytest
import requests
from twilio.request_validator import RequestValidator

from tests.channels.live import SECRET, new_call, rasa, user_events


class TwilioCall:
    """Does Twilio's part: signs each request, and posts the next one to the last action URL."""

    path = "/webhooks/twilio_gather/webhook"

    def __init__(self, secret=SECRET):
        self.id, self.url, self.secret = new_call(), rasa().url + self.path, secret

    def post(self, **fields):
        form = {"CallSid": self.id, "From": "+15550199", "FromCity": "", **fields}
        signature = RequestValidator(self.secret).compute_signature(self.url, form)
        return requests.post(self.url, form, headers={"X-Twilio-Signature": signature})

    def turn(self, text="", digits="", **fields):
        reply = self.post(SpeechResult=text, Confidence="0.61", Digits=digits, **fields)
        assert reply.status_code == 200, reply.text
        root = ElementTree.fromstring(reply.content)
        gather = root.find("Gather")
        self.verbs = [verb.tag.lower() for verb in root]
        self.dialled = root.findtext("Dial")
        if gather is not None:
            self.url = urljoin(self.url, gather.get("action"))
            self.hints = gather.get("hints", "").split(",")
        return " ".join(say.text for say in root.iter("Say"))


class JambonzCall:
    path = "/webhooks/jambonz/webhook"

    def __init__(self, secret=SECRET):
        self.id, self.url, self.secret = new_call(), rasa().url + self.path, secret

    def post(self, body=None, age=0, **fields):
        body = body or json.dumps({"call_sid": self.id, "from": "+15550199", **fields}).encode()
        now = int(time.time()) - age
        digest = hmac.new(self.secret.encode(), b"%d.%s" % (now, body), "sha256").hexdigest()
        headers = {"Content-Type": "application/json", "Jambonz-Signature": f"t={now},v1={digest}"}
        return requests.post(self.url, body, headers=headers)

    def turn(self, text="", digits="", event=None):
        top = [{"transcript": text, "confidence": 0.61}]
        speech = {"alternatives": top, "vendor": {"name": "microsoft", "evt": event}}
        reply = self.post(speech=speech if text else None, digits=digits)
        assert reply.status_code == 200, reply.text
        verbs = {verb["verb"]: verb for verb in reply.json()}
        self.verbs = list(verbs)
        self.dialled = verbs["dial"]["target"][0]["number"] if "dial" in verbs else None
        if gather := verbs.get("gather"):
            self.url = urljoin(self.url, gather["actionHook"])
            self.hints = gather.get("recognizer", {}).get("hints", [])
        return (gather or verbs).get("say", {}).get("text", "")


@pytest.fixture(params=[TwilioCall, JambonzCall])
def dial(request):
    return request.param


def test_results_come_in_and_hints_go_out(dial):
    call = dial()
    assert call.turn() == "Where are you leaving from?"
    assert {"Austin", "Market Square", "no", "agent"} <= set(call.hints)
    assert call.turn("Austin") == "From Austin. Where are you going?"
    assert user_events(call.id)[-1]["metadata"]["nbest"] == [{"text": "Austin", "score": 0.61}]


def test_two_calls_from_one_number_are_two_conversations(dial):
    first, second = dial(), dial()
    first.turn(), second.turn(), first.turn("Austin")
    assert second.turn("Dallas").startswith("From Dallas")
    assert first.turn("Boston").startswith("To Boston")


def test_a_refused_value_is_no_longer_hinted(dial):
    call = dial()
    for text in "", "Austin", "Dallas":
        call.turn(text)
    assert "eleven p m" in call.hints
    assert call.turn("eleven p m") == "Leaving at eleven p m, is that right?"
    assert call.turn("no") == "What time do you leave?"
    assert "seven p m" in call.hints
    assert "eleven p m" not in call.hints


def test_silence_repeats_the_question_and_then_ends_the_call(dial):
    call = dial()
    assert call.turn() == call.turn() == call.turn() == "Where are you leaving from?"
    call.turn()
    assert call.verbs == ["hangup"]
    assert len(user_events(call.id)) == 1


def test_keypad_turns_are_never_repeats(dial):
    call = dial()
    call.turn(), call.turn(digits="4532"), call.turn(digits="4532")
    event = user_events(call.id)[-1]
    assert (event["text"], event["parse_data"]["repetition"]["probability"]) == ("4532", 0)


def test_a_secret_leaves_only_its_text(dial):
    call = dial()
    assert call.turn("/pin") == "What is your PIN?"
    call.turn("four five three two")
    assert "nbest" not in json.dumps(user_events(call.id)[-1])


def test_the_bot_can_transfer_or_end_the_call(dial):
    call = dial()
    assert call.turn("/transfer") == "One moment <please>."
    assert call.dialled == "+15550100"
    assert call.turn("/leave") == "Bye."
    assert call.verbs == ["say", "hangup"]


def test_a_wrong_or_missing_signature_never_reaches_the_bot(dial):
    call = dial(secret="another")
    assert call.post().status_code == 403
    kind = {"json" if dial is JambonzCall else "data": {"CallSid": call.id, "call_sid": call.id}}
    assert "signature" in requests.post(call.url, **kind).json()["error"]
    assert not user_events(call.id)


def test_bad_bodies_are_refused_with_their_cause(dial):
    call = dial()
    wrong_type = requests.post(call.url, "<a/>", headers={"Content-Type": "text/xml"})
    assert (wrong_type.status_code, "Content-Type" in wrong_type.text) == (415, True)
    oversized = call.post(padding="x" * 1_100_000)
    assert (oversized.status_code, "limit" in oversized.text) == (413, True)


def test_jambonz_shows_one_alternative_and_five_are_read():
    cities = ["boston", "austin", "houston", "aston", "bolton"]
    call = JambonzCall()
    call.turn()
    call.turn("Boston.", event={"n_best": [{"lexical": c, "confidence": 0.5} for c in cities]})
    event = user_events(call.id)[-1]
    assert [entry["text"] for entry in event["metadata"]["nbest"]] == cities
    assert "nbest" in event["parse_data"]["repetition"]["sources"]


def test_jambonz_goes_on_without_a_list_that_is_over_the_limit():
    call = JambonzCall()
    call.turn()
    assert call.turn("Austin", event={"n_best": ["a"] * 501}).startswith("From Austin")


@pytest.mark.parametrize(
    ("body", "cause"),
    [(b'{"call_sid": "c', "truncated"), (b"[]", "Expected `object`"), (b'{"a": 1}', "call_sid")],
)
def test_jambonz_names_what_is_wrong_with_the_json(body, cause):
    reply = JambonzCall().post(body)
    assert (reply.status_code, cause in reply.json()["error"]) == (400, True)


def test_a_stale_jambonz_signature_is_refused():
    assert JambonzCall().post(age=600).status_code == 403


def test_twilio_is_verified_behind_a_proxy_and_a_status_callback_starts_nothing():
    call = TwilioCall()
    form = {"CallSid": call.id, "CallStatus": "completed"}
    signed = RequestValidator(SECRET).compute_signature(f"https://bot.example{call.path}", form)
    headers = {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "bot.example"}
    assert requests.post(call.url, form, headers=headers | {"X-Twilio-Signature": signed}).ok
    assert not user_events(call.id)


def test_a_channel_without_a_secret_does_not_start():
    rasa()
    from sayagain.rasa import TwilioInput

    with pytest.raises(Exception, match="needs `secret`"):
        TwilioInput.from_credentials(None)
