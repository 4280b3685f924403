"""Small logs, written for these tests."""

import json

from sayagain.logs.read import read_calls

ASK_TIME = {"text": "What time do you leave?", "asks": "time"}
READ_BACK = {"text": "eleven p m, is that right?", "values": {"time": "eleven p m"}}


def nbest(*texts):
    return [{"text": text, "score": -rank - 0.5} for rank, text in enumerate(texts)]


def misheard_call(call_id="c1"):
    """Turn 3 repeats turn 1."""
    return {
        "id": call_id,
        "turns": [
            {"bot": {"text": "Where to?", "asks": "place"}, "text": "the airport"},
            {"bot": ASK_TIME, "nbest": nbest("eleven p m", "seven p m")},
            {"bot": READ_BACK, "text": "no"},
            {"bot": ASK_TIME, "nbest": nbest("seven p m", "eleven p m")},
        ],
    }


def smooth_call(call_id="c2"):
    return {
        "id": call_id,
        "turns": [
            {"bot": {"text": "Where to?", "asks": "place"}, "text": "the museum"},
            {"bot": ASK_TIME, "text": "half past four"},
        ],
    }


def events_of(call, start=0.0):
    """The call as a Rasa bot without sayagain would store it."""
    events = [{"event": "session_started"}]
    for index, turn in enumerate(call["turns"]):
        bot = turn["bot"]
        slots = {"requested_slot": bot.get("asks"), **bot.get("values", {})}
        events += [{"event": "slot", "name": name, "value": value} for name, value in slots.items()]
        events.append({"event": "bot", "text": bot["text"]})
        events.append(
            {
                "event": "user",
                "text": turn.get("text") or turn["nbest"][0]["text"],
                "message_id": f"{call['id']}-{start}-{index}",
                "metadata": {"nbest": turn["nbest"]} if "nbest" in turn else {},
            }
        )
    return [{**event, "timestamp": start + at} for at, event in enumerate(events)]


def broker_lines(call):
    return [{"sender_id": call["id"], **event} for event in events_of(call)]


def write_lines(path, objects):
    path.write_text("".join(json.dumps(one) + "\n" for one in objects), encoding="utf-8")
    return path


def read(*sources, **options):
    """The calls, and the messages of the errors."""
    errors = []
    calls = list(read_calls(sources, on_error=errors.append, **options))
    return calls, [str(error) for error in errors]


def texts(calls):
    return {call.id: [turn.text for turn in call.turns] for call in calls}
