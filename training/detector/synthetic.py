"""Synthetic calls to form bots, for what the corpora lack.

They supply read-backs that are refused, corrections under the next question, and near misses:
fifteen then fifty, or one changed digit, given as honest answers to different questions.
"""

from random import Random

from sayagain.logs.call import Call, Repeat, Truth
from sayagain.text.mishear import Mishearer
from sayagain.turn import Prompt, Turn
from sayagain.verdict import Kind
from training.detector import phrases

_MISHEARD = 0.22
_MOST_ATTEMPTS = 3


class _Caller:
    """Plays one call, keeping its turns and their labels."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.turns: list[Turn] = []
        self.truth: list[Truth | None] = []
        self.style = rng.choice(["explicit", "implicit", "silent"])
        self.earlier: dict[str, list[str]] = {}
        # What the bot will say before its next question.
        self.preamble: tuple[str, dict[str, str]] = ("", {})

    def say(self, prompt: Prompt | None, *texts: str, truth: Truth | None = None) -> None:
        self.turns.append(Turn.heard(*texts, bot=prompt))
        self.truth.append(truth or Truth(text=texts[0]))

    def call(self, name: str) -> Call:
        return Call(
            id=name, caller=name, turns=self.turns, truth=self.truth, audio=[None] * len(self.turns)
        )

    def prompt(self, slot: str | None, question: str) -> Prompt:
        (text, values), self.preamble = self.preamble, ("", {})
        return Prompt(f"{text} {question}".strip(), asks=slot, values=values)

    def choose(self, kind: str) -> list[str]:
        """A value and its rivals: often a near miss of an earlier answer, or the same count."""
        before = self.earlier.get(kind)
        rivals = phrases.confusable(kind, self.rng)
        if before and kind == "count" and self.rng.random() < 0.4:
            rivals = before
        elif before and len(before) > 1 and self.rng.random() < 0.45:
            rivals = [*before[1:], before[0]]
        while before and kind != "count" and rivals[0] == before[0]:
            rivals = phrases.confusable(kind, self.rng)
        self.earlier[kind] = rivals
        return rivals

    def answer(
        self, slot: str, kind: str, question: str, following: tuple[str | None, str]
    ) -> None:
        rng, rivals = self.rng, self.choose(kind)
        meant, attempts = rivals[0], list[int]()
        prompt, wrapper = self.prompt(slot, question), rng.choice(phrases.WRAPPERS)
        for attempt in range(_MOST_ATTEMPTS):
            misheard = len(rivals) > 1 and rng.random() < (0.45 if attempt else _MISHEARD)
            heard = rng.choice(rivals[1:]) if misheard else meant
            listed = [value for value in rivals if rng.random() < (0.7 if value == meant else 0.3)]
            said: Kind = "mixed" if wrapper.startswith("no") else "total"
            repeats = tuple(Repeat(turn, said) for turn in attempts)
            attempts.append(len(self.turns))
            self.say(
                prompt,
                *(wrapper.format(value) for value in dict.fromkeys([heard, *listed])),
                truth=Truth(text=wrapper.format(meant), values={slot: meant}, repeats=repeats),
            )
            wrapper = rng.choice(phrases.INSISTING)
            if rng.random() < 0.08:
                self.preamble = (rng.choice(phrases.LOST), {})
                prompt = self.prompt(slot, question)
            elif self.style == "silent":
                return
            elif not misheard:
                self.accept(slot, heard)
                return
            elif self.style == "implicit":
                prompt = Prompt(f"{heard}. {following[1]}", asks=following[0], values={slot: heard})
                wrapper = rng.choice(["no {}", "no {}", "no I said {}", "now {}", "{}"])
            elif rng.random() < 0.35:
                prompt, wrapper = self.read_back(slot, heard), "no {}"
            else:
                self.say(self.read_back(slot, heard), rng.choice(phrases.NO))
                prompt = self.prompt(slot, question)
                if rng.random() < 0.1:
                    # The caller has changed their mind.
                    rivals, attempts = phrases.confusable(kind, rng), []
                    if meant in rivals:
                        return
                    meant = rivals[0]

    def read_back(self, slot: str, value: str) -> Prompt:
        wording = self.rng.choice(["{}, is that right?", "Did you say {}?", "I heard {}. Correct?"])
        asks = self.rng.choice([slot, None, "confirmed"])
        return Prompt(wording.format(value), asks=asks, values={slot: value})

    def accept(self, slot: str, value: str) -> None:
        if self.style == "explicit":
            self.say(self.read_back(slot, value), self.rng.choice(phrases.YES))
        else:
            self.preamble = (f"{value}.", {slot: value})

    def step_through(self, mishearer: Mishearer | None) -> None:
        """Answers that come again and again without being repeats, however they are heard."""
        rng = self.rng
        said = rng.choice(phrases.STEPS + phrases.YES + phrases.NO)
        questions, slot = rng.sample(phrases.GO_ON, 2), rng.choice([None, None, "proceed"])
        garbled = [_garbled(said, mishearer, rng) for _ in range(2)] if mishearer else [said]
        for _ in range(rng.randint(2, 5)):
            self.preamble = (rng.choice(phrases.ITEMS), {})
            heard = rng.choice(garbled) if rng.random() < 0.4 else said
            self.say(self.prompt(slot, rng.choice(questions)), heard, truth=Truth(text=said))


def _garbled(said: str, mishearer: Mishearer, rng: Random) -> str:
    """One word taken for another, or with its start cut off by the line."""
    words = said.split()
    place = rng.randrange(len(words))
    clipped = words[place][rng.randrange(len(words[place])) :]
    words[place] = rng.choice([mishearer.word(words[place], rng) or clipped, clipped])
    return " ".join(words)


def near_misses(count: int, seed: int = 0) -> list[Call]:
    """Pairs of numbers with no context: the same one twice, or two that differ by little."""
    rng, calls = Random(seed), []
    for number in range(count):
        caller = _Caller(rng)
        first, other, *_ = phrases.confusable(rng.choice(["digits", "teen", "time"]), rng)
        same = rng.random() < 0.4
        caller.say(None, rng.choice(phrases.WRAPPERS).format(first))
        second = rng.choice(phrases.WRAPPERS).format(first if same else other)
        caller.say(None, second, truth=Truth(text=second, repeats=(Repeat(0),) * same))
        calls.append(caller.call(f"near-miss-{number}"))
    return calls


def form_calls(count: int, seed: int = 0, mishearer: Mishearer | None = None) -> list[Call]:
    rng, calls = Random(seed), []
    for number in range(count):
        caller, form = _Caller(rng), rng.choice(phrases.FORMS)
        if rng.random() < 0.6:
            caller.say(None, rng.choice(phrases.OPENERS).format(rng.choice(phrases.NEEDS)))
        questions = [*((slot, question) for slot, _, question in form), (None, "Anything else?")]
        for (slot, kind, question), following in zip(form, questions[1:], strict=True):
            caller.answer(slot, kind, question, following)
        if rng.random() < 0.4:
            caller.step_through(mishearer)
        calls.append(caller.call(f"form-{number}"))
    return calls
