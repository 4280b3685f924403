"""`sayagain test` and the pytest plugin against a real Rasa server."""

import subprocess
import sys

import pytest

from sayagain.testing.bot import EXAMPLE, train, without_sayagain
from tests.bot.servers import free_port, rasa_server
from tests.channels.live import TOKEN, rasa
from tests.testing.runs import CONVERSATIONS, write_call

REPAIRS = CONVERSATIONS / "repairs.calls.yml"


def test_the_example_calls_pass_on_a_server(run, monkeypatch):
    monkeypatch.setenv("SAYAGAIN_RASA_TOKEN", TOKEN)
    code, output = run(REPAIRS, "--server", rasa().url)
    assert (code, output.splitlines()[-1]) == (0, "3 passed, 0 failed")


@pytest.mark.parametrize("on_a_server", [True, False])
def test_a_call_goes_on_after_a_restart(run, tmp_path, on_a_server):
    turns = """
        - {heard: I need a bus, bot: utter_ask_origin}
        - {heard: /restart, bot: [], slots: {requested_slot: null}}
        - {heard: hello, bot: utter_greet, intent: greet}
        - {heard: goodbye, bot: utter_goodbye}
        - {heard: hello, bot: utter_greet, verdict: new}
    """
    target = ("--server", rasa().url) if on_a_server else ("--bot", EXAMPLE)
    code, output = run(write_call(tmp_path, turns), *target)
    assert code == 0, output


@pytest.mark.parametrize("token", ["", "wrong"])
def test_a_grammar_needs_the_channels_token(run, monkeypatch, token):
    monkeypatch.setenv("SAYAGAIN_RASA_TOKEN", token)
    code, output = run(REPAIRS, "--server", rasa().url)
    assert code == 2
    assert "SAYAGAIN_RASA_TOKEN" in output


def test_a_server_that_is_down_is_one_error(run):
    code, output = run(CONVERSATIONS, "--server", f"http://127.0.0.1:{free_port()}")
    assert code == 2
    assert output.count("cannot reach the server") == 1


def test_two_servers_are_compared_as_two_bots_in_process_are(run, monkeypatch):
    monkeypatch.setenv("SAYAGAIN_RASA_TOKEN", TOKEN)
    # These servers have no action server, and these calls need no custom action.
    options = CONVERSATIONS / "trips.calls.yml", "-k", "start to end", "--mishear", 4, "--compare"
    options += "--seed", 2
    model = train(config=without_sayagain((EXAMPLE / "config.yml").read_text()))
    with rasa_server(model) as stock:
        code, output = run(*options, "--server", rasa().url, "--server", stock.url)
    assert code == 0
    assert "made worse" in output
    assert output == run(*options)[1]


def run_pytest(folder, *options):
    command = [sys.executable, "-m", "pytest", "-q", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


def test_pytest_runs_conversations_and_leaves_other_yaml_alone(tmp_path):
    (tmp_path / "pytest.ini").write_text(f"[pytest]\nsayagain_server = {rasa().url}")
    (tmp_path / "test_stories.yml").write_text("stories: [{story: hi, steps: []}]")
    (tmp_path / "typo.calls.yaml").write_text("cals: []")
    (tmp_path / "ok.calls.yml").write_text("calls: [{name: hi, turns: [heard: hi]}]")
    write_call(tmp_path, "- {heard: hello, intent: agent}")
    output = run_pytest(tmp_path, "--continue-on-collection-errors")
    assert "1 failed, 1 passed, 1 error" in output
    assert "typo.calls.yaml:1: unknown key `cals`" in output
    assert ">  0  heard  hello" in output


def test_an_unrelated_pytest_run_imports_only_the_plugin(tmp_path):
    (tmp_path / "test_stories.yml").write_text("stories: []")
    (tmp_path / "test_modules.py").write_text(
        "import sys\n"
        "def test_modules():\n"
        "    watched = ('sayagain', 'rasa', 'numpy', 'msgspec', 'ruamel.yaml')\n"
        "    loaded = sorted(name for name in sys.modules if name.startswith(watched))\n"
        "    assert loaded == ['sayagain', 'sayagain.testing', 'sayagain.testing.plugin']\n"
    )
    assert "1 passed" in run_pytest(tmp_path)
