"""What a turn is, by its words alone: a yes, a no, a wish to hear it again, or something said."""

import pytest

from sayagain.dialogue.reply import edit_in, reply_in
from sayagain.text.language import language_of, listed_languages


def in_languages(**texts):
    pairs = [(text, language) for language, each in texts.items() for text in each.split(" / ")]
    return pytest.mark.parametrize(("text", "language"), pairs)


@in_languages(
    en="yes / uh huh / no problem / yes, that's right, thanks / I said yes / you're right",
    de="ja / mhm / kein Problem / ja, das stimmt",
    es="sí / ajá / no hay problema / sí, eso es, gracias",
    fr="oui / pas de problème / oui, c'est ça",
    it="sì / nessun problema / sì, esatto",
    nl="ja hoor / geen probleem",
    pl="tak / nie ma problemu / no tak",
    pt="isso mesmo / não tem problema",
    sv="ja, det stämmer / inga problem",
    ja="はい / はい、そうです",
    ru="да",
)
def test_a_yes(text, language):
    reply = reply_in(text, language)
    assert reply.agrees
    assert not reply.says_no


@pytest.mark.parametrize(("text", "words"), [("t y l ER", "t y l ER"), ("Tyler, er", "Tyler")])
def test_the_last_letters_of_a_spelling_are_no_filler(text, words):
    assert reply_in(text, "en").words == words


@in_languages(
    en="okay, stop / yes but / okay? / yes, hang on / yes, cancel that / okay, say that again / "
    "yes dear, in a minute / right now / I'm not sure / sure, if it is free / um",
    de="ja, stopp / ja, aber / ja, Moment",
    es="vale, para / sí, pero / sí, espere",
    fr="d'accord, stop / oui, mais / oui, attendez",
    pl="dobrze, stop / tak, chwileczkę",
)
def test_no_yes(text, language):
    assert not reply_in(text, language).agrees


@in_languages(
    en="no / Absolutely not / of course not / yeah, no / okay no that's wrong / I don't think so / "
    "that's not what I said / no, just a second / no wait",
    de="nein / auf keinen Fall / natürlich nicht / das stimmt nicht",
    es="no / en absoluto / claro que no",
    fr="non / absolument pas / bien sûr que non",
    it="assolutamente no / certo che no",
    pl="nie / absolutnie nie / oczywiście że nie",
    ja="いいえ、違います",
    ru="нет",
)
def test_a_no_that_gives_no_value(text, language):
    reply = reply_in(text, language)
    assert (reply.refuses, reply.agrees, reply.words) == (True, False, "")


@in_languages(
    en="No, not Nora / No, I never said Nora / okay, so, not Nora / Nora is wrong / "
    "Nora isn't right / Nora is not correct",
    de="nein, nicht Nora / Nora ist falsch",
    es="no, nunca dije Nora / no, Nora no / Nora está mal",
    fr="non, pas Nora / non, je n'ai jamais dit Nora",
    pl="nie, nie mówiłem Nora / Nora to pomyłka",
)
def test_a_denied_value_is_not_asked_for(text, language):
    reply = reply_in(text, language)
    assert reply.says_no
    assert not reply.edit.new


@in_languages(
    en="say that again / sorry, what? / pardon / could you repeat that please",
    de="wie bitte / können Sie das wiederholen",
    es="repita por favor / ¿cómo?",
    fr="vous pouvez répéter / comment ?",
    pl="proszę powtórzyć / nie rozumiem",
)
def test_a_wish_to_hear_it_again(text, language):
    reply = reply_in(text, language)
    assert (reply.wants_repeat, reply.says_no, reply.words) == (True, False, "")


@in_languages(
    en="hang on / one second / just a second / let me check",
    de="einen Moment",
    es="un segundo",
    fr="une seconde",
    pl="chwileczkę",
)
def test_asking_for_time_holds_no_number_or_name(text, language):
    reply = reply_in(text, language)
    assert (reply.words, reply.agrees, reply.says_no) == ("", False, False)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("no, I said Austin", "Austin"),
        ("Now Austin", "Austin"),
        ("yes, no wait, Austin", "Austin"),
        ("um, it's Austin, thanks", "Austin"),
        ("Great Yarmouth", "Great Yarmouth"),
        ("Courtney Love", "Courtney Love"),
        ("no.reply@example.org", "no.reply@example.org"),
        ("no, oh two oh", "oh two oh"),
        ("no, $15", "$15"),
    ],
)
def test_the_value_is_cut_from_the_talk_around_it(text, value):
    assert reply_in(text, "en").edit.new == value


def test_a_rival_word_in_the_place_of_the_no_is_no_part_of_the_value():
    assert edit_in("nose Smith", "en", "no Smith").new == "Smith"
    assert edit_in("Noah Smith", "en", "Nora Smith").new == "Noah Smith"


@pytest.mark.parametrize("language", listed_languages())
def test_every_language_has_each_sort_of_reply(language):
    assert language_of("en").replies.keys() - language_of(language).replies.keys() <= {
        "misheard_no"
    }
