"""How each kind reads, compares and says a value."""

import pytest

from sayagain.repair.kinds import kind_of


@pytest.mark.parametrize(
    ("kind", "language", "heard", "canonical"),
    [
        ("name", "en", "ada marsh", "Ada Marsh"),
        ("name", "en", "see a are e why", "Carey"),
        ("name", "en", "Carey, C A R E Y", "Carey"),
        ("name", "en", "sierra mike india tango hotel", "Smith"),
        ("name", "en", "S C O double T", "Scott"),
        ("code", "en", "double oh seven", "007"),
        ("code", "en", "forty eight fifteen", "4815"),
        ("code", "en", "m for two k t", "M42KT"),
        ("code", "en", "D for dog, triple five", "D555"),
        ("number", "en", "one point five", "1.5"),
        ("number", "en", "two thousand three hundred and five", "2305"),
        ("number", "en", "1,500", "1500"),
        ("number", "de", "1,5", "1.5"),
        ("number", "en", "for", "4"),
        ("amount", "en", "$1.50", "1.5"),
        ("amount", "en", "twelve dollars and five cents", "12.05"),
        ("amount", "fr", "quatre-vingt-dix euros cinquante", "90.5"),
        ("date", "en", "3 May 1980 and 4", "1984-05-03"),
        ("date", "en", "the twenty first of May nineteen eighty one", "1981-05-21"),
        ("date", "en-US", "03/04/1990", "1990-03-04"),
        ("date", "en-GB", "03/04/1990", "1990-04-03"),
        ("date", "en", "February 29th", "--02-29"),
        ("date", "fr", "le premier août mille neuf cent soixante-dix-neuf", "1979-08-01"),
        ("date", "pl", "trzeciego maja 1980 roku", "1980-05-03"),
        ("time", "en", "half past seven pm", "19:30"),
        ("time", "en", "quarter to nine in the morning", "08:45"),
        ("time", "de", "halb acht", "07:30"),
        ("phone", "en-US", "(202) 555-0187", "2025550187"),
        ("phone", "en-US", "two oh two triple five oh one eight seven", "2025550187"),
        ("email", "en", "amy dot marks at gmail dot com", "amy.marks@gmail.com"),
        ("email", "en", "j underscore lee 7 at example dot org", "j_lee7@example.org"),
        ("email", "fr", "anne point roy arobase example point fr", "anne.roy@example.fr"),
        ("text", "en", "12 Mill Street", "12 Mill Street"),
    ],
)
def test_a_kind_reads_what_recognisers_write(kind, language, heard, canonical):
    assert kind_of(kind, language).read(heard) == canonical


@pytest.mark.parametrize(
    ("kind", "heard"),
    [
        ("code", "I need to ask my wife"),
        ("number", "several"),
        ("number", "minus five"),
        ("amount", "-$5"),
        ("date", "tomorrow"),
        ("date", "1990-02-30"),
        ("time", "25:00"),
        ("phone", "555 01"),
        ("email", "amy marks"),
        ("text", "um, well"),
    ],
)
def test_other_words_are_no_value(kind, heard):
    assert kind_of(kind, "en").read(heard) is None


@pytest.mark.parametrize(
    ("kind", "first", "second"),
    [
        ("name", "O'Brien", "obrien"),
        ("code", "BD 4815", "b d forty eight fifteen"),
        ("number", "15", "fifteen"),
        ("amount", "$15.00", "fifteen dollars"),
        ("date", "1984-06-13", "June 13"),
        ("time", "7 pm", "19:00"),
        ("phone", "202-555-0187", "2025550187"),
        ("email", "Amy@Example.org", "amy at example dot org"),
        ("text", "twelve Mill Street", "12 mill street"),
    ],
)
def test_one_value_written_in_two_ways_is_the_same(kind, first, second):
    assert kind_of(kind, "en").same(first, second)


@pytest.mark.parametrize(
    ("kind", "first", "second"),
    [
        ("name", "Catherine", "Katherine"),
        ("code", "007", "07"),
        ("number", "1.5", "15"),
        ("number", "-5", "5"),
        ("amount", "$1.50", "150"),
        ("amount", "$5", "£5"),
        ("date", "June 13, 1984", "June 13, 1989"),
        ("time", "7 am", "7 pm"),
        ("phone", "2025550187", "2025550178"),
        ("email", "amy.marks@example.org", "amymarks@example.org"),
        ("text", "1.5 litres", "15 litres"),
    ],
)
def test_values_that_look_alike_differ(kind, first, second):
    assert not kind_of(kind, "en").same(first, second)


@pytest.mark.parametrize(
    ("kind", "value", "rivals", "said"),
    [
        ("code", "BD4815", [], "B D, 4 8 1 5"),
        ("code", "M4 2KT", [], "M 4, 2 K T"),
        ("code", "12345679", [], "1 2 3, 4 5 6, 7 9"),
        ("code", "BD4815", ["BT4815"], "B D for delta, 4 8 1 5"),
        ("phone", "2025550187", [], "2 0 2, 5 5 5, 0 1 8 7"),
        ("name", "Marsh", ["Nash"], "Marsh"),
        ("name", "Reid", ["Reed"], "Reid, R E I D"),
        ("date", "1984-06-13", [], "June 13, 1984"),
        ("email", "amy.m@example.org", [], "amy dot m at example dot org"),
        ("email", "amy@example.org", ["ami@example.org"], "A M Y at example dot org"),
        ("amount", "$1.50", [], "$1.50"),
        ("number", "250", [], "250"),
        ("number", "12345679", [], "1 2 3, 4 5 6, 7 9"),
        ("number", "2500000", [], "2500000"),
        ("amount", "12345679", [], "12345679"),
    ],
)
def test_a_value_is_said_so_that_it_is_told_from_its_rivals(kind, value, rivals, said):
    assert kind_of(kind, "en-US").spoken(value, rivals) == said


@pytest.mark.parametrize(
    ("kind", "canonical", "like", "written"),
    [
        ("amount", "15.5", "$50", "$15.50"),
        ("amount", "15", "fifty pounds", "15 pounds"),
        ("date", "1989-06-13", "06/13/1984", "06/13/1989"),
        ("date", "1989-06-13", "June 13, 1984", "June 13, 1989"),
        ("name", "Jose Obrien", "José O'Brien", "José O'Brien"),
    ],
)
def test_a_value_is_written_as_the_attempts_were(kind, canonical, like, written):
    assert kind_of(kind, "en-US").written(canonical, [like]) == written


@pytest.mark.parametrize(
    ("kind", "value", "response", "is_read_back"),
    [
        ("amount", "15", "That is $15.00.", True),
        ("number", "2", "Breakfast is 2 euros.", False),
        ("number", "2", "At 2 pm.", False),
        ("date", "2027-03-13", "On March 13, then.", True),
        ("code", "4821", "I have 4, 8, 2, 1.", True),
        ("name", "Ada Marsh", "Thanks, Ada.", True),
    ],
)
def test_a_read_back_is_known_in_any_usual_form(kind, value, response, is_read_back):
    assert kind_of(kind, "en").is_mentioned(value, response) is is_read_back


def test_a_kind_is_one_object_so_that_its_known_values_are_indexed_once():
    assert kind_of("name", "en") is kind_of("name", "en", None)
