import csv
import gzip
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from sayagain.testing.files import read_scripts
from sayagain.whole_file import whole_file
from tests.logs.samples import broker_lines, events_of, misheard_call, smooth_call, write_lines

COMMAND = [Path(sys.executable).with_name("sayagain"), "replay"]


def test_jsonl_holds_one_verdict_a_turn_and_nothing_else(sayagain, log):
    result = sayagain("replay", log, "--jsonl")
    assert (result.code, result.err) == (0, "")
    assert [(one["call"], one["turn"], one["repeats"]) for one in result.verdicts] == [
        *(("c1", 0, None), ("c1", 1, None), ("c1", 2, None), ("c1", 3, 1)),
        *(("c2", 0, None), ("c2", 1, None)),
    ]
    keys = {"call", "turn", "probability", "zone", "repeats", "kind", "values", "advice"}
    assert all(keys <= one.keys() for one in result.verdicts)


def test_the_summary_says_what_to_fix(sayagain, log):
    out = sayagain("replay", log).out
    assert out.startswith("16.7% of turns are repeats: 1 of 6 turns, in 1 of 2 calls.")
    for row in r"1 +3 +33% +What time do you leave\?", "1 +3 +33% +time", "1 +11 +7", "1 +4 +c1":
        assert re.search(row, out), out


def test_known_values_and_the_prior_reach_the_detector(sayagain, log, tmp_path):
    (tmp_path / "values.json").write_text('{"time": ["7 PM", "11 PM"]}')
    plain = sayagain("replay", log, "--jsonl").verdicts[3]
    valued = sayagain("replay", log, "--jsonl", "--values", tmp_path / "values.json").verdicts[3]
    rare = sayagain("replay", log, "--jsonl", "--prior", "0.001").verdicts[3]
    assert valued["values"]["time"][0]["value"] == "7 PM"
    assert rare["probability"] < plain["probability"]


def test_a_known_value_is_found_in_a_log_with_no_slot_names(sayagain, tmp_path):
    (tmp_path / "values.json").write_text(json.dumps({"doctor": ["O'Brien", "Okafor"]}))
    (tmp_path / "log.csv").write_text("call,bot,text\nc,Who is it?,oh brian\n")
    result = sayagain(
        "replay", tmp_path / "log.csv", "--jsonl", "--values", tmp_path / "values.json"
    )
    best = result.verdicts[0]["values"]["doctor"][0]
    assert best["value"] == "O'Brien" and best["probability"] > 0.5


def test_a_values_file_may_state_a_slots_kind(sayagain, log, tmp_path):
    values = tmp_path / "values.json"
    values.write_text('{"time": {"kind": "time"}}')
    verdict = sayagain("replay", log, "--jsonl", "--values", values).verdicts[3]
    assert verdict["values"]["time"][0]["canonical"] == "19:00"
    values.write_text('{"time": {"kind": "clock"}}')
    result = sayagain("replay", log, "--values", values)
    assert result.code == 2 and "values.json: slot 'time'" in result.err


def test_a_broker_log_gives_the_verdicts_of_the_same_call_log(sayagain, log, tmp_path):
    lines = broker_lines(misheard_call()) + broker_lines(smooth_call())
    from_events = sayagain("replay", write_lines(tmp_path / "broker", lines), "--jsonl")
    assert from_events.out == sayagain("replay", log, "--jsonl").out


def test_gzip_on_standard_input(sayagain, log):
    piped = subprocess.run(
        [*COMMAND, "-", "--jsonl"], input=gzip.compress(log.read_bytes()), capture_output=True
    )
    assert (piped.returncode, piped.stderr) == (0, b"")
    assert piped.stdout.decode() == sayagain("replay", log, "--jsonl").out


def test_a_bad_record_is_reported_and_sets_the_exit_code(sayagain, log):
    log.write_text('{"id": "bad", "turns": [{"text": 1}]}\n' + log.read_text())
    result = sayagain("replay", log, "--jsonl")
    assert (result.code, len(result.verdicts)) == (1, 6)
    assert "calls.jsonl:1: turns[0].text" in result.err


@pytest.mark.parametrize(
    "options", [("--model", "absent.json"), ("--prior", "7"), ("--values", "absent.json")]
)
def test_a_failed_run_leaves_the_old_outputs_and_no_drafts(sayagain, log, tmp_path, options):
    outputs = {option: tmp_path / f"old{option}" for option in ("--html", "--csv", "--output")}
    for path in outputs.values():
        path.write_text("old")
    result = sayagain("replay", log, *options, *(f"{key}={path}" for key, path in outputs.items()))
    assert result.code == 2 and result.err.count("\n") == 1
    assert {path.read_text() for path in tmp_path.iterdir() if path != log} == {"old"}


def test_an_interrupted_file_never_appears(tmp_path):
    with pytest.raises(KeyboardInterrupt), whole_file(tmp_path / "out") as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


def test_an_output_never_replaces_its_input(sayagain, log):
    before = log.read_bytes()
    for source in log, log.parent:
        assert sayagain("replay", source, "-o", log).code == 2
    values = log.with_name("values.json")
    values.write_text("{}")
    for command, victim in ("replay", values), ("fit", values), ("fit", log):
        assert "overwrite" in sayagain(command, log, "--values", values, "-o", victim).err
    assert (log.read_bytes(), values.read_text()) == (before, "{}")


def test_callers_text_stays_text_in_csv_and_in_the_terminal(sayagain, tmp_path):
    said = '=HYPERLINK("x") [bold]market\x1b[2J street, Łódź'
    turn = {"bot": {"text": "@Where [/to]?", "asks": "place"}, "text": said}
    log = write_lines(tmp_path / "log", [{"id": "+1555", "turns": [turn, turn]}])
    out = sayagain("replay", log, "--csv", tmp_path / "out.csv").out
    assert "[bold]market" in out and "[/to]" in out and "\x1b" not in out
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        row = list(csv.DictReader(file))[1]
    assert (row["call"], row["bot"], row["text"]) == ("'+1555", "'@Where [/to]?", f"'{said}")
    assert row["repeats"] == "0"


def test_a_recorded_verdict_stands_until_a_detector_option_is_given(sayagain, tmp_path):
    lines = broker_lines(misheard_call())
    lines[-1]["parse_data"] = {"repetition": {"turn": 3, "probability": 0.123, "stuck": False}}
    log = write_lines(tmp_path / "broker", lines)
    assert sayagain("replay", log, "--jsonl").verdicts[3]["probability"] == 0.123
    for option in ("--recompute",), ("--window", "3"), ("--max-attempts", "3"):
        assert sayagain("replay", log, "--jsonl", *option).verdicts[3]["repeats"] == 1
    # A log that starts in mid-call numbers its turns otherwise than the bot did.
    assert sayagain("replay", write_lines(log, lines[4:]), "--jsonl").verdicts[2]["repeats"] == 0


def test_export_stays_in_its_folder_and_keeps_an_edited_test(sayagain, tmp_path):
    log = write_lines(tmp_path / "log", [misheard_call("../+1 555"), smooth_call()])
    export = "replay", log, "--export", "../+1 555", "--export-to", tmp_path / "tests"
    assert sayagain(*export).code == sayagain(*export).code == 0
    [test] = (tmp_path / "tests").iterdir()
    [script] = read_scripts(test)
    assert (script.name, script.steps[3].verdict) == ("../+1 555", "repeat")
    test.write_text("edited")
    result = sayagain(*export, "--export", "typo")
    assert (result.code, test.read_text()) == (1, "edited")
    assert "exists and differs" in result.err and "no call 'typo'" in result.err


def test_the_page_lists_every_session_of_one_big_tracker(sayagain, tmp_path):
    padding = {"event": "action", "name": "action_listen", "metadata": {"note": "x" * 5_000}}
    events = [e for n in range(200) for e in (*events_of(misheard_call(), 100.0 * n), padding)]
    log = write_lines(tmp_path / "log", [{"sender_id": "ann", "events": events}])
    assert sayagain("replay", log, "--html", tmp_path / "page.html").code == 0
    shown = re.findall(r'{"log":{"id":"(.*?)"', (tmp_path / "page.html").read_text())
    assert sorted(shown) == sorted(["ann", *(f"ann#{n}" for n in range(2, 201))])
