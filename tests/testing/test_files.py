import pytest

from sayagain.errors import InputError
from sayagain.testing.files import find_files, read_scripts
from sayagain.testing.script import Scored
from tests.testing.runs import CONVERSATIONS, write_call


@pytest.mark.parametrize("said", ["no", "007", "7:30", "1e3", "2024-01-02", "${HOME}", "True"])
def test_what_was_heard_stays_text(tmp_path, said):
    (script,) = read_scripts(write_call(tmp_path, f"- heard: {said}\n  slots:\n    x: {said}"))
    assert (script.steps[0].heard, script.steps[0].slots) == (said, {"x": said})


def test_scores_and_metadata_are_typed(tmp_path):
    turn = "- heard: [{text: 7, score: -1.5}, 11]\n  metadata: {n: 2, on: true, id: '2', zip: 007}"
    (script,) = read_scripts(write_call(tmp_path, turn))
    assert script.steps[0].heard == [Scored("7", -1.5), "11"]
    assert script.steps[0].metadata == {"n": 2, "on": True, "id": "2", "zip": "007"}


@pytest.mark.parametrize(
    ("second_line", "message"),
    [
        ("intnet: greet", "5: unknown key `intnet`. Did you mean `intent`?"),
        ("Intent: greet", "5: unknown key `Intent`. Did you mean `intent`?"),
        ("verdict: {advise: none}", "5: unknown key `advise`. Did you mean `advice`?"),
        ("verdict: repaet", "5: `verdict` cannot be `repaet`. Did you mean `repeat`?"),
        ("verdict: {advice: x}", "5: `advice` cannot be `x`. Choose from: none, confirm"),
        ("verdict: {at_least: 80}", "5: `at_least`: expected a number <= 1"),
        ("grammar:\n    has: a\n    lack: b", "7: unknown key `lack`. Did you mean `lacks`?"),
        ("heard: again", "5: `heard` is given twice"),
        ("intent:", "5: `intent`: expected text, got nothing"),
        ("bot:", "5: `bot`: expected text or a list, got nothing"),
        ("slots: {}", "5: `slots` is empty"),
        ("actions: []", "5: `actions` is empty"),
        ("verdict: {}", "4: `verdict` expects nothing"),
        ("keypad: 1", "4: a turn needs `heard`, `audio` or both, or else `keypad`"),
        ("bot: Sorry: no", "5: malformed YAML"),
    ],
)
def test_a_mistake_is_an_error_with_its_line(tmp_path, second_line, message):
    path = write_call(tmp_path, f"- heard: hello\n  {second_line}")
    with pytest.raises(InputError) as error:
        read_scripts(path)
    assert str(error.value).startswith(f"{path}:{message}")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", ":1: a conversation test begins with `calls:`"),
        (b"# ours\ncals: []", ":2: unknown key `cals`. Did you mean `calls`?"),
        (b"calls: []", ":1: `calls` is empty"),
        (b"calls:\n- name: a", ":2: `turns` is missing"),
        (b"version: 2\nnews: 1", ":1: format 2; this sayagain reads 1"),
        (b"calls:\n" + b"- {name: a, turns: [heard: b]}\n" * 2, ":3: another call is named `a`"),
        (b"calls: K\xf6ln", "not plain UTF-8"),
        (b"calls: &loop [*loop]", "nested too deeply"),
        pytest.param(b" " * 5_000_001, "limit of 5,000,000 bytes", id="huge"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, content, message):
    (path := tmp_path / "bad.calls.yml").write_bytes(content)
    with pytest.raises(InputError) as error:
        read_scripts(path)
    assert message in str(error.value)


def test_aliases_cannot_blow_a_file_up(tmp_path):
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 12)]
    (path := tmp_path / "big.calls.yml").write_text("\n".join(["l0: &l0 x", *levels]))
    with pytest.raises(InputError, match="limit of 500,000 values"):
        read_scripts(path)


def test_anchors_share_turns(tmp_path):
    path = write_call(tmp_path, "- &hi {heard: hi, intent: greet}\n- *hi\n- {<<: *hi, heard: hey}")
    steps = read_scripts(path)[0].steps
    assert [(s.heard, s.intent) for s in steps] == [("hi", "greet")] * 2 + [("hey", "greet")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    source, path = CONVERSATIONS / "repairs.calls.yml", tmp_path / "windows.calls.yml"
    path.write_text(source.read_text("utf-8"), encoding, newline="\r\n")
    assert read_scripts(path) == read_scripts(source)


def test_folders_yield_only_conversation_tests(tmp_path):
    (tmp_path / "test_stories.yml").write_text("stories: []")
    with pytest.raises(InputError, match="holds no conversation test"):
        find_files([tmp_path])
    path = write_call(tmp_path, "- heard: hi")
    assert find_files([tmp_path, path]) == [path]


def test_parsing_stops_at_the_limit_of_values(tmp_path, monkeypatch):
    monkeypatch.setattr("sayagain.testing.yaml_lines.MAX_VALUES", 100)
    (tmp_path / "a.calls.yml").write_text("calls: [" + "a, " * 200 + "{never closed")
    with pytest.raises(InputError, match="more than the limit of 100 values"):
        read_scripts(tmp_path / "a.calls.yml")
