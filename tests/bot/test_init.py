"""`sayagain init`, and the messages for a bot that lacks a piece."""

import json
import resource
import shutil
import signal
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest
from rasa.model_training import train_nlu
from rasa.shared.exceptions import InvalidConfigException
from ruamel.yaml import YAML
from typer.testing import CliRunner

from sayagain.cli import app
from sayagain.errors import InputError
from sayagain.rasa import additions
from sayagain.testing.bot import EXAMPLE, Bot, train
from tests.bot.calls import BOTS, configured

DOMAIN = "intents:\n  - affirm\n  - deny\n"
CONFIG = "pipeline:\n  - name: KeywordIntentClassifier\npolicies:\n  - name: RulePolicy\n"


def init(folder, *options):
    return CliRunner().invoke(app, ["init", str(folder), *options], catch_exceptions=False).output


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def load(path):
    return YAML(typ="safe").load(path)


def names(folder, key):
    return [entry["name"].rpartition(".")[2] for entry in load(folder / "config.yml")[key]]


def write(folder, config=CONFIG, domain=DOMAIN):
    (folder / "config.yml").write_bytes(config.encode())
    (folder / "domain.yml").write_bytes(domain.encode())
    return folder


@pytest.fixture(params=["rasa init", "hotel", "bahn"])
def stock(request, tmp_path):
    starter = files("rasa") / "cli" / "initial_project"
    source = starter if request.param == "rasa init" else BOTS / request.param
    return shutil.copytree(source, tmp_path / "bot")


def test_every_old_line_stays_in_order_and_a_second_run_changes_nothing(stock):
    before = contents(stock)
    assert "+++ config.yml" in init(stock, "--dry-run")
    assert contents(stock) == before
    init(stock)
    after = contents(stock)
    for path, text in before.items():
        remaining = iter(after[path].splitlines())
        assert all(line in remaining for line in text.splitlines()), path
    pipeline = names(stock, "pipeline")
    assert (pipeline[0], pipeline[-1]) == ("Alternatives", "RepetitionDetector")
    assert {"RulePolicy", "RepairPolicy"} <= set(names(stock, "policies"))
    assert "nothing changed" in init(stock)
    assert contents(stock) == after


def test_the_example_bot_has_all_that_init_adds():
    assert "has everything already" in init(EXAMPLE, "--dry-run")


@pytest.mark.parametrize("left", ["", "pipeline:\n", "pipeline: null # auto\npolicies: ~"])
def test_rasas_defaults_are_written_out(tmp_path, left):
    init(write(tmp_path, config=f"language: en\n{left}"))
    defaults = load(files("rasa") / "engine/recipes/config_files/default_config.yml")
    config = load(tmp_path / "config.yml")
    assert config["pipeline"][1:-1] == defaults["pipeline"]
    assert config["policies"][:-1] == defaults["policies"]


@pytest.mark.parametrize(
    "domain",
    [
        "intents: [affirm, deny]\nslots: {}\nresponses: {utter_hi: [{text: hi}],}\n",
        "intents:\n- affirm\n- deny:\n    use_entities: []\n\n# slots to come\nslots:\n",
        "\ufeff---\r\nintents:\r\n    - affirm # yes\r\n    - deny",
        "intents: [affirm, deny]\nresponses:\n  utter_hi:\n  - text: |\n      hi\n      # there\n",
        "intents: &all\n  - affirm\n  - deny\n",
    ],
)
def test_domains_as_people_write_them(tmp_path, domain):
    before = YAML(typ="safe").load(domain)
    init(write(tmp_path, domain=domain))
    after = load(tmp_path / "domain.yml")
    assert after["intents"] == [*before["intents"], "repetition"]
    assert list(after["responses"]) == [*before.get("responses", ()), *additions.RESPONSES]
    assert list(after["slots"]) == list(additions.SLOTS)
    text = (tmp_path / "domain.yml").read_bytes().decode()
    assert text.count("\r\n") == (text.count("\n") if "\r" in domain else 0)


def test_the_owners_wording_is_kept_and_sensitive_slots_are_listed(tmp_path):
    named = ("cardNumber", "user_pin", "shipping", "pin_colour", "diagnosis", "last_three")
    slots = f"slots: {json.dumps({name: {} for name in named})}\n"
    options = "  - name: sayagain.rasa.RepetitionDetector\n"
    options += "    sensitive_slots: [diagnosis]\n    open_slots: [pin_colour]\npolicies"
    domain = f"{DOMAIN}{slots}responses:\n  utter_repair_reask: [{{text: Eh}}]\n"
    domain += "  utter_ask_shipping: [{text: 'Where to?'}]\n"
    domain += "  utter_ask_last_three: [{text: 'And the digits on the back?'}]\n"
    output = init(write(tmp_path, CONFIG.replace("policies", options), domain))
    assert (
        "no repair and store nothing extra: cardNumber, diagnosis, last_three, user_pin." in output
    )
    assert load(tmp_path / "domain.yml")["responses"]["utter_repair_reask"] == [{"text": "Eh"}]


def test_the_inferred_kinds_are_printed(tmp_path):
    said = "{type: text, mappings: [{type: from_text}]}"
    names = ("last_name", "order_ref", "date_of_birth", "reason")
    (write(tmp_path, domain=f"{DOMAIN}slots:\n") / "data").mkdir()
    with (tmp_path / "domain.yml").open("a") as domain:
        domain.writelines(f"  {name}: {said}\n" for name in names)
    regex = "nlu:\n- regex: order_ref\n  examples: |\n    - [A-Z]\\d{5}\n"
    (tmp_path / "data" / "nlu.yml").write_text(regex)
    assert {
        "  last_name: name",
        "  order_ref: code [A-Z]\\d{5}",
        "  date_of_birth: date (private)",
        "  reason: text",
    } <= set(init(tmp_path).splitlines())


def test_the_voice_channel_is_added_only_on_request(tmp_path):
    (write(tmp_path) / "credentials.yml").write_text("rest:\n")
    init(tmp_path)
    assert list(load(tmp_path / "credentials.yml")) == ["rest"]
    assert "anyone who can reach" in init(tmp_path, "--voice")
    assert list(load(tmp_path / "credentials.yml")) == ["rest", "sayagain.rasa.VoiceInput"]


def test_the_owner_of_a_neural_policy_is_warned(tmp_path):
    assert "TED" not in init(write(tmp_path), "--dry-run")
    assert "predict differently" in init(write(tmp_path, f"{CONFIG}  - name: TEDPolicy\n"))


def test_a_write_that_fails_changes_no_file(tmp_path):
    """The limit on a file's size lets the new config through, and stops the new domain."""
    before = contents(write(tmp_path))

    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (400, 400))

    command = [Path(sys.executable).with_name("sayagain"), "init", tmp_path]
    done = subprocess.run(command, preexec_fn=small_disk, capture_output=True, text=True)
    assert (done.returncode, contents(tmp_path)) == (2, before)
    assert "domain.yml: cannot be written: File too large" in done.stderr


@pytest.mark.parametrize(
    ("domain", "message"),
    [("intents: [", "not valid YAML"), ("- a\n", "should hold a mapping"), ("slots: [a]", "dict")],
)
def test_a_bad_file_stops_init_before_any_change(tmp_path, domain, message):
    before = contents(write(tmp_path, domain=domain))
    with pytest.raises(InputError, match=message):
        init(tmp_path)
    assert contents(tmp_path) == before


def test_a_folder_that_is_no_bot(tmp_path):
    with pytest.raises(InputError, match=r"has no config\.yml"):
        init(tmp_path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"RepetitionDetector": None}, "add `- name: sayagain.rasa.RepetitionDetector`"),
        ({"RepetitionDetector": {"mode": "watch"}}, "Invalid enum value 'watch'"),
        ({"RepetitionDetector": {"prior": 2}}, "prior must lie between"),
        ({"RepairPolicy": {"on_escalate": "action_help"}}, "Add action_help to the domain"),
    ],
)
def test_training_says_what_is_wrong(hotel_folder, options, message):
    with pytest.raises(InputError, match=message):
        train(hotel_folder, config=configured(hotel_folder, **options))


def test_training_lists_what_the_domain_lacks(hotel_folder):
    with pytest.raises(InputError, match=r"slots:\n  repair_value:"):
        train(BOTS / "hotel", config=(hotel_folder / "config.yml").read_text())


def test_a_classifier_after_the_detector_stops_the_loading(hotel_folder):
    config = (hotel_folder / "config.yml").read_text()
    config = config.replace("Detector\n", "Detector\n- name: FallbackClassifier\n")
    with pytest.raises(InvalidConfigException, match="to the end of the pipeline"):
        Bot(train(hotel_folder, config=config))


async def test_a_model_of_the_nlu_alone_trains_and_parses(hotel_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("RASA_MAX_CACHE_SIZE", "0")
    model = train_nlu(str(hotel_folder / "config.yml"), str(hotel_folder / "data"), str(tmp_path))
    parsed = await Bot(model).agent.parse_message("I need a room")
    assert (parsed["intent"]["name"], parsed["repetition"]["zone"]) == ("book", "new")


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("domain.yml", "rasa train"),
        ("domain.yaml", "rasa train --domain domain.yaml"),
        ("domain/main.yml", "rasa train --domain domain"),
    ],
)
def test_init_names_the_domain_that_rasa_would_not_find(tmp_path, name, command):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (write(tmp_path) / "domain.yml").rename(tmp_path / name)
    assert f"Run `{command}` in" in init(tmp_path)


def test_a_named_domain_may_be_relative_to_the_bot(tmp_path):
    (write(tmp_path) / "domain.yml").rename(tmp_path / "my bot.yml")
    assert "`rasa train --domain 'my bot.yml'`" in init(tmp_path, "--domain", "my bot.yml")
    assert "repetition" in load(tmp_path / "my bot.yml")["intents"]


@pytest.mark.parametrize(("language", "words"), [("it", "Ha detto"), ("sv", "Did you say")])
def test_the_responses_are_in_the_bots_language_or_flagged(tmp_path, language, words):
    output = init(write(tmp_path, config=f"language: {language}\n{CONFIG}"))
    assert words in load(tmp_path / "domain.yml")["responses"][additions.CONFIRM][0]["text"]
    assert ("Translate them" in output) == (language == "sv")
