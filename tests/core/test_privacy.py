"""Which slots and turns are secret or private. The sentences are model-written."""

import pytest

from sayagain.privacy import privacy_of
from sayagain.repair.field import Fields, Privacy
from sayagain.text import caches
from sayagain.turn import Prompt

OPEN, PRIVATE, SECRET = Privacy
SECRET_SLOTS = """
one_time_code sms_code totp atmpin memorable_word security_question card_expiration pin PIN mpin
pin_code pincode pinNumber new_pin pins pin2 password passWord pass_word passwort passcode
pass_phrase passwd pwd secret client_secret otp cvv cvv2 cvc ssn iban social_security
socialsecurity security_code security_answer verification_code verification_answer access_code
access_answer auth_code authanswer card_number cardnum card_no card_nr card_digits card_code
card_expiry cc_number ccnum cc_expiry credit_card debitCard card clave kennwort geheimzahl
Kartennummer karten_nr kreditkartennummer kreditkarten_nr kreditkarte contraseña mot_de_passe
senha wachtwoord hasło lösenord kaartnummer kortnummer numer_karty ansho_bango numeroDeTarjeta
num_tarjeta numero_carte numero_di_carta numero_do_cartao num_do_cartao mpin_code pass_wort
mothers_maiden_name"""
PRIVATE_SLOTS = """
date_of_birth dob birthDate birthday account_number accountNo passport_number tax_id sort_code
geburtsdatum passeport fecha_de_nacimiento pesel personnummer"""
OPEN_SLOTS = """
spin pinterest booking_code postcode shipping opinion card_type account_type palabra_clave carte
numero_de_telefono surname amount secretary hairpin_colour hotpot"""


def level(*texts, bot=None, language="en", **slots):
    prompt = Prompt(bot) if isinstance(bot, str) else bot
    return privacy_of(Fields(**slots), prompt, texts, language)


@pytest.mark.parametrize(
    ("names", "expected"), [(SECRET_SLOTS, SECRET), (PRIVATE_SLOTS, PRIVATE), (OPEN_SLOTS, OPEN)]
)
def test_a_slot_is_known_by_its_name(names, expected):
    found = {name: level("4821", bot=Prompt(asks=name)) for name in names.split()}
    assert {name: each for name, each in found.items() if each is not expected} == {}


def test_the_owner_overrules_everything():
    assert level("red", bot=Prompt(asks="colour"), sensitive_slots={"colour"}) is SECRET
    asked = Prompt("Your PIN?", asks="pin")
    assert level("my PIN is 4111 1111 1111 1111", bot=asked, open_slots={"pin"}) is OPEN


def test_a_reply_to_a_read_back_has_the_level_of_its_slot():
    assert level("no", bot=Prompt("4821?", values={"otp": "4821"})) is SECRET
    assert level("no", bot=Prompt("3 May?", values={"dob": "3 May"})) is PRIVATE


@pytest.mark.parametrize(
    ("language", "bot", "text", "expected"),
    [
        ("en", "What is your PIN?", "4821", SECRET),
        ("en", "Thanks. Please say your password.", "pineapple", SECRET),
        ("en", "Please say your PIN. Speak slowly.", "four eight two one", SECRET),
        ("en", "I need your password. What is it?", "pineapple", SECRET),
        ("en", "We sent a verification code. Could you read it out?", "90 21 77", SECRET),
        ("en", "<speak>Your <emphasis>PIN</emphasis>?</speak>", "4821", SECRET),
        ("en", "Your PIN is 4, 8, 2, 1. Is that right?", "yes", SECRET),
        ("en", "What is your date of birth?", "third of May", PRIVATE),
        ("en", "Your PIN is fine. How much?", "250", OPEN),
        ("en", "Your PIN is on its way. Which city?", "Austin", OPEN),
        ("en", "Do you know your PIN?", "yes", OPEN),
        ("en", "Cash or credit card?", "credit card please", OPEN),
        ("en", "Your credit card balance is $1,250. Anything else?", "a loan", OPEN),
        ("de", "Wie lautet Ihre Geheimzahl?", "vier acht zwei eins", SECRET),
        ("fr", "Quel est votre mot de passe ?", "ananas", SECRET),
        ("ja", "暗証番号をお願いします。", "4821", SECRET),
        ("pl", "Proszę podać datę urodzenia.", "trzeci maja", PRIVATE),
        ("fi", "Mikä on PIN?", "4821", SECRET),
        ("hi", "अपना PIN बताइए", "४८२१", SECRET),
        ("ru", "Назовите пароль.", "ананас", SECRET),
        ("ko", "비밀번호를 말씀해 주세요.", "4821", SECRET),
        ("de", "Ihr Kundenkennwort bitte.", "Ananas", SECRET),
        ("en", "Wie lautet Ihre Geheimzahl?", "4821", SECRET),
        ("en", "Please say your P.I.N.", "4821", SECRET),
        ("en", "Enter the six digit code from your phone.", "884120", SECRET),
        ("nl", "Wat is de code uit de sms?", "884120", SECRET),
        ("en", "What is the expiration date on the card?", "next December", SECRET),
        ("en", "What would you like your new password to be?", "quince", SECRET),
        ("en", "Now your security question. Which town did you marry in?", "Marlow", SECRET),
        ("en", "Never share your PIN. What is your order number?", "482157", OPEN),
        ("en", "Your TAN?", "884120", SECRET),
        ("en", "When is your birthday?", "third of May", PRIVATE),
        ("en", "What is the booking code in our message?", "K7 4821", OPEN),
        ("en", "Where should we send your new PIN?", "12 Mill Street", OPEN),
        ("en", "Which phone should I send the verification code to?", "202 555 0187", OPEN),
        ("en", "How much do you want to pay off your credit card?", "250", OPEN),
        ("en", "Black, tan or red?", "the dark one", OPEN),
        ("en", "What time is the birthday party?", "7 pm", OPEN),
    ],
)
def test_a_turn_is_known_by_the_bots_question(language, bot, text, expected):
    assert level(text, bot=bot, language=language) is expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "log me in my pin is 4821", SECRET),
        ("en", "PIN four eight two one", SECRET),
        ("en", "the PIN for my new card is 48 21", SECRET),
        ("en", "change my PIN to double seven oh four", SECRET),
        ("en", "4821 is my PIN", SECRET),
        ("en", "my password is pineapple", SECRET),
        ("en", "my mother's maiden name was Okafor", SECRET),
        ("en", "I was born on the third of May", PRIVATE),
        ("en", "my account number is 20417733", PRIVATE),
        ("en", "my pin's 4821", SECRET),
        ("en", "my password's quince", SECRET),
        ("en", "use 4821 as my PIN", SECRET),
        ("en", "set my password to quince", SECRET),
        ("en", "the code you texted me is 482133", SECRET),
        ("en", "my birthday is June third", PRIVATE),
        ("en", "I need my password to get into the app", OPEN),
        ("en", "my debit card was swallowed by the machine", OPEN),
        ("en", "a birthday cake for 12 people", OPEN),
        ("en", "The Secret Garden at 7 30", OPEN),
        ("ca", "és tan car com 300 euros", OPEN),
        ("fr", "une table en pin de 180 cm", OPEN),
        ("en", "I forgot my PIN", OPEN),
        ("en", "what is my PIN", OPEN),
        ("en", "my PIN is not working", OPEN),
        ("en", "I forgot my password for online banking", OPEN),
        ("en", "block my card", OPEN),
        ("en", "pay my credit card 250 dollars", OPEN),
        ("en", "pay my credit card $250", OPEN),
        ("de", "meine Geheimzahl ist viertausendachthunderteinundzwanzig", SECRET),
        ("de", "mein Passwort lautet Ananas", SECRET),
        ("de", "meine PIN ist gesperrt", OPEN),
        ("es", "mi contraseña es piña", SECRET),
        ("fr", "mon code secret c'est quarante-huit vingt et un", SECRET),
        ("fr", "j'ai oublié mon mot de passe", OPEN),
        ("it", "la mia password è ananas", SECRET),
        ("ja", "暗証番号は四八二一です", SECRET),
        ("ja", "パスワードはパイナップルです", SECRET),
        ("ja", "暗証番号を忘れました", OPEN),
        ("nl", "mijn pincode is vier acht twee een", SECRET),
        ("pl", "moje hasło to ananas", SECRET),
        ("pt", "a minha senha é abacaxi", SECRET),
        ("sv", "mitt lösenord är ananas", SECRET),
    ],
)
def test_a_turn_is_known_by_the_callers_words(language, text, expected):
    assert level(text, language=language) is expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "4111111111111111", SECRET),
        ("en", "it's 4111-1111-1111-1111 thanks", SECRET),
        ("en", "3782 822463 10005", SECRET),
        ("en", "4111 uh 1111 then 1111 and 1111", SECRET),
        ("en", "pay 20 with 4111 1111 1111 1111 12 28", SECRET),
        ("en", "forty two " * 8, SECRET),
        (
            "en",
            "four oh one two double eight " + "double eight " * 3 + "one eight eight one",
            SECRET,
        ),
        ("de", "zweiundvierzig " * 8, SECRET),
        ("ja", "４１１１ １１１１ １１１１ １１１１", SECRET),
        ("ar", "٤١١١ ١١١١ ١١١١ ١١١١", SECRET),
        ("en", "my visa is 4111 1111 1111 1112", SECRET),
        ("en", "4111 1111 1111 1112", OPEN),
        ("en", "490154203237518", OPEN),
        ("en", "202 555 0187", OPEN),
    ],
)
def test_a_card_number_is_known_by_its_shape(language, text, expected):
    assert level(text, language=language) is expected


def test_any_hypothesis_can_give_a_secret_away():
    assert level("my pen is 4821", "my pin is 4821") is SECRET


def test_judging_a_turn_caches_none_of_its_words():
    caches.forget_words()
    level("my password is quince", "4111 1111 1111 1111", bot="Your PIN is 4821, right?")
    # The one entry is the name of the slot.
    assert sum(cache.cache_info().currsize for cache in caches._caches) <= 1
