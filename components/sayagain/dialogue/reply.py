"""What the caller did in a turn: agreed, refused, asked to hear it again, or said something."""

from msgspec import Struct
from msgspec.structs import replace

from sayagain.repair.edit import Edit, read_edit, stands_alone
from sayagain.text.caches import word_cache
from sayagain.text.language import cues
from sayagain.text.lexicon import Role, lexicon
from sayagain.text.tokens import Token, located
from sayagain.turn import Turn


class Reply(Struct, frozen=True, kw_only=True):
    """`words` are the turn without its yes or no, its fillers and the "it's" before a value."""

    # The whole turn is a yes.
    agrees: bool = False
    # It opens with a no, or denies something and offers nothing.
    refuses: bool = False
    # It is a no that corrects nothing, such as "no thanks".
    declines: bool = False
    wants_repeat: bool = False
    # It opens with a yes, whatever follows.
    assents: bool = False
    words: str = ""
    edit: Edit = Edit()

    @property
    def says_no(self) -> bool:
        """Whether any part of the turn is a no: "no", "no thanks", "Smith, not Swift"."""
        return self.refuses or self.declines or bool(self.edit.old)


def read_reply(turn: Turn) -> Reply:
    """The words decide, and the bot's own NLU can veto a yes or speak for a button."""
    intent = turn.parse.intent if turn.parse else "no" if turn.refusal else None
    if not turn.spoken:
        return Reply(agrees=intent == "yes", refuses=intent == "no")
    reply = reply_in(turn.text, turn.language)
    if reply.agrees and intent in ("no", "request"):
        return replace(reply, agrees=False)
    if turn.parse and turn.parse.taught and intent == "yes" and not reply.says_no:
        return Reply(agrees=True, assents=True)
    return reply


@word_cache(20_000)
def reply_in(text: str, language: str) -> Reply:
    found = located(text)
    opening, start = _opening(text, found, language)
    found = _without_closing(text, found[start:], language)
    roles = {lexicon(language).role(token.text) for token in found}
    words = _cut(text, found)
    edit = read_edit(words, language) if words else Edit()
    says_something = Role.CONTENT in roles or Role.INDIFFERENT in roles or _is_letter(edit.new)
    denies = not says_something and (
        Role.NO in roles or "negate" in cues(language, "edits").within([t.text for t in found])
    )
    refuses = "refuse" in opening or denies
    assents = "agree" in opening and not refuses and "decline" not in opening
    asks = "again" in opening and not says_something and not refuses
    # "Okay?" asks, as an echo of the bot's question would, and "yes but" was cut short.
    unfinished = text.rstrip().endswith(("?", "？", "؟")) or "lead" in opening
    return Reply(
        agrees=assents and not found and not asks and not unfinished,
        refuses=refuses,
        declines="decline" in opening and not refuses,
        wants_repeat=asks,
        assents=assents,
        words=words if says_something else "",
        edit=edit if says_something else Edit(),
    )


def _opening(text: str, found: list[Token], language: str) -> tuple[set[str], int]:
    """The lists whose phrases the turn opens with, and the first token after them."""
    words, table = [token.text for token in found], cues(language, "replies")
    seen: set[str] = set()
    position = kept = 0
    while position < len(found):
        names, end = table.at(words, position)
        names = names - {"open_question"}
        if not names or not stands_alone(text, found[position].start, found[end - 1].end):
            # The "oh" of "oh two oh" is no filler.
            return seen, kept
        # "It is" agrees only where no value follows.
        seen -= {"lead"}
        seen |= (
            names - {"agree" if end < len(found) else "lead"}
            if {"lead", "agree"} <= names
            else names
        )
        is_symbol = names == {"filler"} and cues(language, "symbols").at(words, position)[0]
        position, kept = end, kept if is_symbol else end
    return seen, position


def _without_closing(text: str, found: list[Token], language: str) -> list[Token]:
    words, table = [token.text for token in found], cues(language, "replies")
    for start in range(max(1, len(found) - 4), len(found)):
        names, end = table.at(words, start)
        is_symbol = end - start == 1 and cues(language, "symbols").at(words, start)[0]
        alone = stands_alone(text, found[start].start, found[-1].end)
        if end == len(found) and names == {"filler"} and alone and not is_symbol:
            return _without_closing(text, found[:start], language)
    return found


def _cut(text: str, found: list[Token]) -> str:
    """The tokens' text, with a sign that belongs to it, as in "$15" and "14 €"."""
    if not found:
        return ""
    start, end = found[0].start, found[-1].end
    start -= text[start - 1 : start] in ("$", "£", "€", "+", "(")
    rest = text[end : end + 2]
    end += len(rest.rstrip(". ,")) if rest.strip(". ,") in ("$", "£", "€") else 0
    return text[start:end]


def _is_letter(text: str) -> bool:
    return len(text) == 1 and text.isupper() and text != "I"
