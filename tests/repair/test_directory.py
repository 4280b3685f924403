from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import LCSseq

from sayagain.repair.directory import Directory
from sayagain.repair.kinds import kind_of

CODES = st.text("AB12", min_size=2, max_size=40)


@settings(deadline=None)
@given(st.lists(CODES, max_size=30), CODES, st.sampled_from([40, 85]))
def test_the_nearest_values_are_those_with_the_longest_common_subsequences(values, text, cutoff):
    directory = Directory(kind_of("code", "en"), values)
    likeness = {
        value: 200 * LCSseq.similarity(value, text) / len(value + text)
        for value in directory.values
    }
    least = max(cutoff, max(likeness.values(), default=0) - 30 - 1e-9)
    ranked = sorted(likeness, key=likeness.get, reverse=True)
    assert directory.nearest(text, cutoff) == [v for v in ranked if likeness[v] >= least][:5]


def test_case_accents_and_spaces_do_not_count():
    directory = Directory(kind_of("text", "en"), ["Rue de l'Église", "Park Road"])
    assert directory.nearest("ruedel EGLISE", 100) == ["Rue de l'Église"]


def test_a_value_longer_than_a_machine_word_is_found_by_its_start():
    long = "Royal Borough of Kensington and Chelsea Department of Planning and Development Control"
    assert Directory(kind_of("text", "en"), [long, "Park Road"]).nearest(long, 85) == [long]
