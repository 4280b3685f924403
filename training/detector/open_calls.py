"""Synthetic calls in which the caller leads: whole sentences, requests, and a poor line.

They teach that sharing a sentence frame is not repeating, and that a garbled turn may be.
"""

from random import Random

from msgspec.structs import replace

from sayagain.call import Call, Repeat, Truth
from sayagain.text.mishear import Mishearer
from sayagain.turn import Prompt, Turn

# Per bot: what it sells, what can be asked about one, and each slot's question, frames and values.
BOTS = [
    (
        "car",
        ["daily rate", "deposit", "mileage limit", "opening hours", "colour", "age"],
        {
            "size": (
                "What size of car would you like?",
                ["a {} car", "{} size"],
                ["compact", "large", "small", "luxury", "big", "medium"],
            ),
            "branch": (
                "Which branch is best for you?",
                ["the {} branch", "near the {}"],
                ["harbour", "university", "stadium", "old town", "river", "park", "main"],
            ),
            "day": (
                "On which day do you need it?",
                ["on {}", "{} morning"],
                ["monday", "tuesday", "thursday", "friday", "saturday", "sunday"],
            ),
        },
    ),
    (
        "course",
        ["fee", "teacher", "room number", "start date", "place", "book list"],
        {
            "subject": (
                "Which subject interests you?",
                ["a {} course", "{} lessons"],
                ["pottery", "guitar", "yoga", "drawing", "chess", "salsa", "creative writing"],
            ),
            "level": (
                "At what level: beginner, intermediate or advanced?",
                ["{} level", "at the {} level"],
                ["beginner", "intermediate", "advanced"],
            ),
            "period": (
                "What time of day suits you?",
                ["in the {}", "{} classes"],
                ["morning", "afternoon", "evening", "weekend"],
            ),
        },
    ),
]
OPENINGS = ["", "", "", "I need", "I'm after", "do you have", "how about", "can I book"]
ASKING = ["{}", "what's the {}", "and the {}", "can you tell me the {}"]
FILLERS = ["the", "and", "I", "can", "you", "a", "what", "okay", "is", "to"]
FAREWELLS = ["thanks bye", "thank you", "okay goodbye", "anything else", "yes"]
_LONGEST = 9


def known_values() -> dict[str, list[str]]:
    return {slot: values for *_, slots in BOTS for slot, (*_, values) in slots.items()}


class _Line:
    """A recogniser that gets some share of the words wrong."""

    def __init__(self, mishearer: Mishearer, rng: Random) -> None:
        self._mishearer, self._rng = mishearer, rng
        self._error_rate = rng.choice([0.03, 0.15, 0.3, 0.5])

    def hear(self, text: str) -> list[str]:
        rng, words = self._rng, text.split()
        rate = self._error_rate * rng.choice([0.2, 1, 1.8])
        best = [self._garble(word) if rng.random() < rate else word for word in words]
        nbest = [best]
        for _ in range(rng.randint(0, 7)):
            place, rival = rng.randrange(len(words)), list(best)
            restored = best[place] != words[place] and rng.random() < 0.35
            rival[place] = words[place] if restored else self._garble(best[place] or words[place])
            nbest.append(rival)
        return list(dict.fromkeys(" ".join(filter(None, each)) for each in nbest))

    def _garble(self, word: str) -> str:
        rng = self._rng
        near = self._mishearer.word(word, rng)
        further = self._mishearer.word(near or word, rng)
        return rng.choice([near, further, rng.choice(FILLERS), ""])


def _call(name: str, mishearer: Mishearer, rng: Random) -> Call:
    thing, topics, slots = rng.choice(BOTS)
    goal = {slot: rng.choice(values) for slot, (*_, values) in slots.items()}
    wanted, filled = rng.sample(topics, 2), dict[str, str]()
    line, turns, truth = _Line(mishearer, rng), list[Turn](), list[Truth | None]()
    contents: list[set[str]] = []
    prompt = Prompt(f"Hello. I can find you a {thing}. How can I help?")
    while len(turns) < _LONGEST:
        unmet = [slot for slot in goal if filled.get(slot) != goal[slot]]
        given = [prompt.asks] if prompt.asks else unmet[: rng.randint(1, 2)]
        if given and rng.random() < 0.12:
            given = rng.sample(list(goal), rng.randint(1, 2))
        values, asked = {slot: goal[slot] for slot in given}, wanted[:1] * (not given)
        if values:
            frames = [rng.choice(["{}", *slots[slot][1]]).format(goal[slot]) for slot in given]
            text = " ".join([rng.choice(OPENINGS), *frames])
        else:
            text = rng.choice(ASKING).format(*asked) if asked else rng.choice(FAREWELLS)
        content = {*values.values(), *asked}
        repeats = tuple(Repeat(n, "mixed") for n, before in enumerate(contents) if before & content)
        contents.append(content)
        seconds = (0.35 + 0.055 * len(text)) * rng.lognormvariate(0, 0.25)
        turns.append(replace(Turn.heard(*line.hear(text), bot=prompt), seconds=seconds))
        truth.append(Truth(text=text, values=values, repeats=repeats))
        if not content:
            break

        heard = turns[-1].text
        got = {s: v for s, (*_, known) in slots.items() for v in known if v in heard}
        # The bot sometimes distrusts what it heard rightly.
        got = got if rng.random() < 0.9 else {}
        filled |= got
        missing = [slot for slot in slots if slot not in filled]
        if got and rng.random() < 0.25:
            slot, value = rng.choice(list(got.items()))
            sold_out = slots[slot][1][0].format(value)
            prompt = Prompt(f"Sorry, we have nothing for {sold_out}.", values={slot: value})
            if goal[slot] == value:
                goal[slot] = rng.choice([other for other in slots[slot][2] if other != value])
        elif missing:
            prompt = Prompt(slots[missing[0]][0], asks=missing[0])
        elif asked and asked[0] in heard:
            prompt = Prompt(f"The {wanted.pop(0)} is on our website.")
        else:
            offer = ", ".join(slots[slot][1][0].format(value) for slot, value in filled.items())
            prompt = Prompt(f"I found {offer}.", values=dict(filled))
    return Call(id=name, caller=name, turns=turns, truth=truth, audio=[None] * len(turns))


def open_calls(count: int, mishearer: Mishearer, seed: int = 0) -> list[Call]:
    rng = Random(seed)
    return [_call(f"open-{number}", mishearer, rng) for number in range(count)]
