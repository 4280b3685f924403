"""Each stated limit gets its largest input and one far past it, with memory and CPU time capped."""

import json
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from string import ascii_lowercase

import numpy as np
import pytest
import soundfile

from sayagain import Detector, InputError, Prompt, Turn
from sayagain.detect.file import SHIPPED
from sayagain.gateway.sphinx import Sphinx
from sayagain.limits import MAX_STORED_BYTES
from sayagain.repair.grammar import choose
from sayagain.report.replay import Outputs, replay
from sayagain.report.settings import Settings
from sayagain.speech.audio import read_audio
from sayagain.speech.frontend import FrontEnd
from sayagain.speech.sound import Sound
from sayagain.testing.files import read_scripts
from sayagain.tracker import record as stored
from sayagain.tracker.conventions import Conventions
from sayagain.tracker.reader import CallReader, NluResult
from sayagain.vendors.hints import FORMATS, GRAMMARS
from sayagain.vendors.results import hypotheses
from tests.channels.live import TOKEN, clip, new_call, rasa
from tests.gateway.running import ENVIRONMENT, serve
from tests.logs.samples import read, smooth_call, write_lines
from tests.speech.builders import encoded

ROOT = Path(__file__).parents[2]
ADDRESS_SPACE = 2 << 30
# Many times what any case takes, even with every kernel to compile.
CPU_SECONDS = 180
# Each thread reserves address space, so the cap would otherwise depend on the number of cores.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MALLOC_ARENA_MAX"), "1")
CHILD = f"""
import pathlib, resource, runpy, sys
resource.setrlimit(resource.RLIMIT_AS, ({ADDRESS_SPACE},) * 2)
resource.setrlimit(resource.RLIMIT_CPU, ({CPU_SECONDS},) * 2)
runpy.run_path({__file__!r})[sys.argv[1]](pathlib.Path(sys.argv[2]), *sys.argv[3:])
"""
CASES = []
rng = Random(0)


def capped(case):
    CASES.append(case)
    return case


def refused(cause):
    return pytest.raises(InputError, match=cause)


def nonsense(characters=10_000):
    """Words that no dictionary or cache knows."""
    return "".join(rng.choices(f"{ascii_lowercase}     ", k=characters))


def speech(seconds, rate):
    return np.resize(read_audio(clip("origin"), rate), seconds * rate)


@capped
def seconds_of_audio(folder):
    listen, file = FrontEnd().listen, folder / "turn.flac"
    soundfile.write(file, np.stack([speech(60, 384_000)] * 2, axis=1), 384_000)
    first = Turn(sound=listen(file))
    assert first.sound.seconds > 59.9 and len(first.sound.pack()) <= 5_500
    assert Detector().detect(first, [first] * 12).evidence["sound_score"] > 0
    assert listen(encoded(speech(60, 4_000), 4_000)).has_speech
    # Ten hours of silence are a small file, and more samples than the cap has room for.
    with soundfile.SoundFile(file, "w", 16_000, 1) as hours:
        for _ in range(600):
            hours.write(np.zeros(60 * 16_000, np.int16))
    with refused("limit of 60 s"):
        listen(file)
    for rate in 1, 100_000_000:
        with refused("4,000 to 384,000 Hz"):
            listen(encoded(np.zeros(100_000), rate))


@capped
def posteriors(_):
    frames = np.eye(1024, dtype=np.float32)[np.arange(60_000) // 80 % 1024]
    sound = Sound.from_posteriors(frames, 1000)
    assert sound.seconds == 60 and len(sound.pack()) <= 5_500
    turn = Turn(sound=Sound.unpack(sound.pack()))
    assert Detector().detect(turn, [turn] * 12).evidence["sound_score"] > 0
    with refused("the limit is 60 s"):
        Sound.from_posteriors(frames, 5)
    with refused("2 to 1,024"):
        Sound.from_posteriors(frames.reshape(60, -1), 100)
    with refused("5 to 1,000"):
        Sound.from_posteriors(frames[:10], 1e-9)
    with refused("5,500 characters"):
        Sound.unpack("A" * 100_000_000)


@capped
def hypotheses_and_characters(folder):
    texts = [nonsense() for _ in range(500)]
    asked = {"text": texts[0], "asks": "place"}
    turns = [{"bot": asked, "nbest": texts[n // 2 :] + texts[: n // 2]} for n in range(6)]
    log = write_lines(folder / "log", [{"id": "c", "turns": turns}])
    outputs = Outputs(jsonl_file=folder / "out", csv=folder / "csv", html=folder / "html")
    assert replay([str(log)], Settings(values=b'{"place": ["Austin"]}'), outputs) == 0
    assert json.loads((folder / "out").read_text().splitlines()[-1])["repeats"] == 4

    for nbest, cause in (["a"] * 1_000_000, "is 500"), (["a " * 25_000_000], "is 10,000"):
        with refused(cause):
            Turn.heard(*nbest)
        with refused(cause):
            hypotheses({"nbest": nbest})
        calls, [error] = read(write_lines(log, [{"id": "c", "turns": [{"nbest": nbest}]}]))
        assert not calls and cause in error


@capped
def characters_that_make_many_words(_):
    ideographs = "".join(map(chr, range(0x4E00, 0x4E00 + 10_000)))
    # The last is one character for four words.
    for text in ideographs, "7" * 10_000, "seven " * 1666, "a b " * 2500, "\ufdfa" * 10_000:
        turn = Turn.heard(*[text] * 500, bot=Prompt("Where to?", asks="place"))
        assert Detector().detect(turn, [turn] * 3).evidence["levenshtein"] == 1


@capped
def aligned_phones(_):
    earlier, later = (Turn.heard(f"{word * 900} Austin") for word in ("kangaroo ", "visit "))
    assert ("austin", "austin") in Detector(prior=0.999).detect(later, [earlier]).match.words


@capped
def stored_bytes(_):
    reader = CallReader(Conventions())
    reader.read({"event": "bot", "text": "語" * 1_000_000})
    record = reader.record_of(NluResult("語"), {"nbest": ["語" * 10_000] * 500})
    stored.shrink(record, MAX_STORED_BYTES)
    assert len(json.dumps(stored.dump(record))) <= 8_000


@capped
def window(_):
    turns = [Turn.heard(*(nonsense(200) for _ in range(10)), bot=Prompt(asks="place"))] * 100
    assert Detector(window=20, max_attempts=20).detect(turns[0], turns).attempt > 20
    with refused("from 1 to 20"):
        Detector(window=10**9)


@capped
def model_file(folder):
    model, file = json.loads(SHIPPED.read_text()), folder / "model.json"
    trees = model["repeats"]["trees"]
    trees *= 19_000_000 // len(json.dumps(trees))
    file.write_text(json.dumps(model).ljust(20_000_000))
    assert Detector(file).detect(Turn.heard("Leeds"), [Turn.heard("Leeds")]).repeats == 0
    with file.open("ab") as sparse:
        sparse.truncate(2 * ADDRESS_SPACE)
    with refused("20,000,000 bytes"):
        Detector(file)


@capped
def xml_result(_):
    one = "<interpretation><input>boston</input></interpretation>"
    largest = f"<result>{one * 500}{'<a>' * 138_000}{'</a>' * 138_000}</result>".ljust(1_000_000)
    assert len(hypotheses({"nlsml": largest})) == 500
    with refused("the limit is 1,000,000"):
        hypotheses({"nlsml": f"<result>{one * 2_000_000}</result>"})


@capped
def conversation_file(folder):
    file, opening = folder / "a.calls.yml", "calls:\n- name: a\n  turns:\n"
    turn = f"  - &turn {{heard: [{'a, ' * 497}a]}}\n"
    # 999 turns of 500 values each, and a comment to fill the file.
    file.write_text((opening + turn + "  - *turn\n" * 998).ljust(5_000_000, "#"))
    assert len(read_scripts(file)[0].steps) == 999
    with file.open("ab") as sparse:
        sparse.truncate(2 * ADDRESS_SPACE)
    with refused("5,000,000 bytes"):
        read_scripts(file)
    file.write_text("- &a0 x\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)))
    with refused("500,000 values"):
        read_scripts(file)


@capped
def hints_and_grammars(_):
    def grammar(count):
        return choose("new", None, "stop", {"stop": [*map(nonsense, [9] * count), "Market Square"]})

    huge = grammar(100_000)
    for name, write in FORMATS.items():
        written = json.dumps(write(huge)).lower()
        assert "market" in written if name in GRAMMARS else len(written) < 100_000
    recognise, samples = Sphinx().recognise, read_audio(clip("origin"), 16_000)
    assert "Market Square" in recognise(samples, grammar(1_990))[0].text
    assert len(recognise(samples, grammar(10_000))) == 1


@capped
def calls_and_audio_on_the_page(folder):
    soundfile.write(folder / "noise.wav", np.random.default_rng(0).uniform(-1, 1, 480_000), 8000)
    calls = [smooth_call(f"c{number}") for number in range(5_000)]
    for call in calls[::10]:
        call["turns"][0]["audio"] = "noise.wav"
    log, page = write_lines(folder / "log", calls), folder / "page.html"
    assert replay([str(log)], Settings(), Outputs(html=page), jobs=1) == 0
    lines = page.read_text("utf-8").splitlines()
    assert sum('id="call-' in line for line in lines) == 1_000
    assert 28_000_000 < sum(len(line) for line in lines if "data:audio" in line) < 30_010_000


def gateway_requests(_, rasa_url):
    """The gateway and its worker inherit the caps."""
    with serve("--rasa", rasa_url, "--rasa-token", TOKEN, "--timeout", "120") as gate:
        call = new_call()
        assert gate.post(call, json.dumps({"text": "/find_bus"}), "application/json").ok
        said = read_audio(clip("origin"), 48_000)
        minute = np.stack([np.pad(said, (0, 60 * 48_000 - len(said)))] * 2, axis=1)
        largest = encoded(minute, 48_000, subtype="FLOAT").ljust(24_000_000, b"\0")
        assert "Market Square" in gate.post(call, largest, "audio/wav").json()["text"]
        assert "60 s" in gate.post(call, b"\xff" * 24_000_000, "audio/basic").json()["error"]

        def begin(length):
            connection = HTTPConnection("127.0.0.1", gate.port, timeout=120)
            stack.callback(connection.close)
            headers = {"Content-Type": "audio/wav", "Content-Length": str(length)}
            connection.request("POST", "/calls/c/turns", b"RIFF", headers)
            return connection

        with ExitStack() as stack:
            assert begin(10**12).getresponse().status == 413
            # Each turn that is let in holds its place until its body counts as stalled.
            waiting = [begin(100) for _ in range(800)]
            statuses = Counter(connection.getresponse().status for connection in waiting)
        assert statuses.keys() == {408, 503} and statuses[408] >= 200
        assert gate.play(new_call(), "bus")["messages"]


def run_capped(case, *arguments):
    command = [sys.executable, "-c", CHILD, case.__name__, *arguments]
    environment = ENVIRONMENT | ONE_THREAD
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.__name__)
def test_a_limit(case, tmp_path):
    done = run_capped(case, tmp_path)
    assert done.returncode == 0, done.stderr


def test_the_gateways_limits(tmp_path):
    done = run_capped(gateway_requests, tmp_path, rasa().url)
    assert done.returncode == 0, done.stderr
