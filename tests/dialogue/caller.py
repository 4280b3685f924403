"""A caller who knows what they want, is often misheard, and does not keep to the script."""

from tests.dialogue import nlu
from tests.dialogue.call import Speech

HESITATIONS = ("um", "hang on", "let me think", "hmm, maybe", "yes but", "okay?", "I'm not sure")
ASIDES = ("my dog is barking", "yes dear, in a minute", "no Rex, get down", "is it raining")
AGAIN = ("say that again", "sorry, what?", "pardon")
# Ways to give a value, and whether each says no.
WAYS = {
    "plain": ("{new}", False),
    "lead": ("I said {new}", False),
    "no": ("no, {new}", True),
    "misheard no": ("now {new}", True),
    "contrast": ("{new}, not {old}", True),
    "old first": ("not {old}, {new}", True),
    "spelled": ("{letters}", False),
    "no, spelled": ("no, {letters}", True),
}
DENIALS = ("no, not {old}", "no, I never said {old}", "not {old}")


class Caller:
    def __init__(self, call, rng):
        self.call, self.design = call, call.design
        self.wants = {slot.name: rng.choice(slot.values) for slot in self.design.slots}

    def goes_along(self, rng, noise=0.5):
        """What a reasonable caller would say now."""
        call, asking = self.call, self.call.bot.asking
        if asked := call.own_question:
            if asked.rival:
                return Speech("value", (self.wants[asked.slot][0],), asked.slot)
            wrong = {} if self._is_right(asked.slot, asked.offer.words) else {asked.slot}
        else:
            heard = call.bot.out.read_back
            wrong = [name for name in heard if not self._is_right(name, heard[name])]
        awaits_yes = asked or asking.awaits_yes
        if wrong and rng.random() < 0.3:
            return self.refuses(rng)
        if wrong:
            return self.gives(rng, min(wrong), rng.choice([*WAYS, "no", "no", "plain"]), noise)
        if awaits_yes:
            return self.agrees(rng)
        if asking.what == "slot":
            return self.gives(rng, asking.slot, "plain", noise)
        return self._starts(rng, noise)

    def gives(self, rng, name, way, noise=0.5):
        slot, value = self.design.slot(name), self.wants[name]
        old = self._at_issue(name)
        if "{old}" in WAYS[way][0] and (old is None or self._is_right(name, old)):
            way = "no"
        template, says_no = WAYS[way]
        heard = self._heard_as(rng, slot, noise)
        texts = (
            template.format(new=each, old=old, letters=" ".join(each.replace(" ", "").upper()))
            for each in heard
        )
        denied = old if "{old}" in template else None
        return Speech(way, tuple(texts), name, value, denied, says_no, heard[0] == value)

    def agrees(self, rng):
        return Speech("yes", (rng.choice(nlu.YES),))

    def refuses(self, rng):
        return Speech("refusal", (rng.choice(nlu.PLAIN_NO + nlu.ODD_NO),), says_no=True)

    def denies(self, rng):
        name = self.topic(rng)
        if (old := self._at_issue(name)) is None:
            return self.refuses(rng)
        text = rng.choice(DENIALS).format(old=old)
        return Speech("denial", (text,), name, denied=old, says_no=True)

    def changes_mind(self, rng):
        name = self.topic(rng)
        self.wants[name] = rng.choice(self.design.slot(name).values)
        return self.gives(rng, name, rng.choice(list(WAYS)), noise=0.2)

    def topic(self, rng):
        """The slot that is being talked about, or else any."""
        asked, bot = self.call.own_question, self.call.bot
        names = [asked.slot] if asked else [*bot.out.read_back, bot.asking.slot]
        return rng.choice([*filter(None, names)] or list(self.wants))

    def _starts(self, rng, noise):
        slot = self.design.slots[0]
        if self.call.bot.out.payments and rng.random() < 0.5:
            self.wants[slot.name] = rng.choice(slot.values)
        if not slot.is_eager or rng.random() < 0.4:
            return Speech("start", (nlu.START,))
        heard, value = self._heard_as(rng, slot, noise), self.wants[slot.name]
        texts = tuple(f"{nlu.START}, {each}" for each in heard)
        return Speech("start", texts, slot.name, value, is_heard_right=heard[0] == value)

    def _heard_as(self, rng, slot, noise):
        value = self.wants[slot.name]
        group = next(group for group in slot.groups if value in group)
        other = rng.choice([each for each in group if each != value])
        if rng.random() >= noise:
            return rng.choice([(value,), (value, other)])
        garbled = f"{value[:-1]}o".lower()
        return rng.choice([(other, value), (other, value), (other,), (garbled,), (garbled, value)])

    def _at_issue(self, name):
        """The slot's value as the caller last heard it."""
        asked = self.call.own_question
        if asked and asked.slot == name:
            return asked.offer.words
        held = self.call.bot.slots.get(name)
        return (
            held if held and name != "pin" and len(held.split()) <= 2 and "," not in held else None
        )

    def _is_right(self, name, heard):
        value = self.wants[name]
        return heard.lower() in (
            value.lower(),
            str(self.design.slot(name).extracted(value)).lower(),
        )
