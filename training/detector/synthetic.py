"""Synthetic calls to form bots, for what the corpora lack.

They supply read-backs that are refused, corrections under the next question, and near misses:
fifteen then fifty, or one changed digit, given as honest answers to different questions.
"""

from random import Random

from msgspec.structs import replace

from sayagain.call import Call, Repeat, Truth
from sayagain.text.mishear import Mishearer
from sayagain.turn import Prompt, Turn
from sayagain.verdict import RepeatKind
from training.detector import phrases

_MISHEARD = 0.22
_MOST_ATTEMPTS = 3
# The chance that a first attempt, and then a second, is heard as no value at all.
_UNINTELLIGIBLE = (0.15, 0.6)


class _Caller:
    """Plays one call, keeping its turns and their labels."""

    def __init__(self, rng: Random, mishearer: Mishearer | None = None) -> None:
        self.rng, self.mishearer = rng, mishearer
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
        while (
            self.mishearer and len(attempts) < 2 and rng.random() < _UNINTELLIGIBLE[len(attempts)]
        ):
            heard = wrapper.format(_broken_up(meant, self.mishearer, rng))
            repeats = tuple(map(Repeat, attempts))
            attempts.append(len(self.turns))
            truth = Truth(text=wrapper.format(meant), values={slot: meant}, repeats=repeats)
            self.say(prompt, heard, truth=truth)
            apology = rng.choice(phrases.LOST)
            prompt = Prompt(rng.choice([apology or question, f"{apology} {question}"]), asks=slot)
            if rng.random() < 0.25 and meant not in (others := phrases.confusable(kind, rng)):
                # The caller tries something else.
                rivals, meant, attempts = others, others[0], []
        for attempt in range(_MOST_ATTEMPTS):
            misheard = len(rivals) > 1 and rng.random() < (0.45 if attempt else _MISHEARD)
            heard = rng.choice(rivals[1:]) if misheard else meant
            listed = [value for value in rivals if rng.random() < (0.7 if value == meant else 0.3)]
            said: RepeatKind = "mixed" if wrapper.startswith("no") else "total"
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

    def insist(self) -> None:
        """The last answer once more, from a caller who is not sure that it was taken."""
        if (last := self.truth[-1]) and last.values:
            repeats = (*last.repeats, Repeat(len(self.turns) - 1))
            prompt = self.prompt(None, "Anything else?")
            self.say(prompt, last.text or "", truth=replace(last, repeats=repeats))

    def step_through(self) -> None:
        """Answers that come again and again without being repeats, however they are heard."""
        rng, mishearer = self.rng, self.mishearer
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


def _broken_up(said: str, mishearer: Mishearer, rng: Random) -> str:
    """Its longest word taken for another, or for two: "bell view"."""
    longest = max(said.split(), key=len)
    cut = rng.randrange(2, len(longest) - 1) if len(longest) > 4 and rng.random() < 0.6 else 0
    parts = [mishearer.word(part, rng) for part in (longest[:cut], longest[cut:]) if part]
    return said.replace(longest, " ".join(parts), 1)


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
        caller, form = _Caller(rng, mishearer), rng.choice(phrases.FORMS)
        if rng.random() < 0.6:
            caller.say(None, rng.choice(phrases.OPENERS).format(rng.choice(phrases.NEEDS)))
        questions = [*((slot, question) for slot, _, question in form), (None, "Anything else?")]
        for (slot, kind, question), following in zip(form, questions[1:], strict=True):
            caller.answer(slot, kind, question, following)
        if rng.random() < 0.4:
            caller.step_through()
        elif rng.random() < 0.3:
            caller.insist()
        calls.append(caller.call(f"form-{number}"))
    return calls
