"""Makes the gateway page's clips with Piper's LJ Speech voice, whose data is in the public domain.

python -m training.page_clips en_US-ljspeech-medium.onnx [--piper PROGRAM]

Piper's takes vary. Each clip is drawn until pocketsphinx hears what the story needs, which for the
first "Austin", over a bad line, is "Boston".
"""

import argparse
import json
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import numpy as np
import soundfile
import soxr

from sayagain.gateway.app import PAGE
from sayagain.gateway.recogniser import RATE
from sayagain.gateway.sphinx import Sphinx
from sayagain.repair.grammar import choose
from sayagain.speech.audio import read_audio
from sayagain.speech.spectra import Floats
from sayagain.turn import Turn

VALUES = {
    "request": ["I need a bus"],
    "place": ["Airport", "Auckland", "Austin", "Boston", "Houston", "Market Square", "Oakland"],
    "time": ["noon", "nine a m"],
}
# Name, what is said, the slot that is listened for, and what must be heard.
CLIPS = [
    ("bus", "I need a bus.", "request", "I need a bus"),
    ("origin", "From Market Square.", "place", "from Market Square"),
    ("misheard", "Austin.", "place", "Boston"),
    ("again", "No, Austin.", "place", "no Austin"),
    ("time", "At noon.", "time", "at noon"),
    ("yes", "Yes, please.", "time", "yes please"),
]
PACE = 1.15


def speak(piper: str, voice: Path, text: str) -> Floats:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "clip.wav")
        command = [piper, "--model", str(voice), "--length-scale", str(PACE), "-f", str(file)]
        subprocess.run(command, input=text.encode(), check=True, capture_output=True)
        return np.pad(read_audio(file, RATE) * 0.7, RATE // 5)


def carried(samples: Floats, bad_line: bool, rng: np.random.Generator) -> Floats:
    """With a faint hiss; on a bad line, a louder one and the telephone band."""
    if bad_line:
        samples = soxr.resample(soxr.resample(samples, RATE, 8000), 8000, RATE)
    hiss = rng.uniform(0.002, 0.02) if bad_line else 0.0005
    return (samples + rng.normal(0, hiss, len(samples))).astype(np.float32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voice", type=Path)
    parser.add_argument("--piper", default="piper")
    options = parser.parse_args()
    sphinx, rng, index = Sphinx(), np.random.default_rng(0), []
    for name, text, slot, heard in CLIPS:
        grammar = choose("new", None, slot, VALUES, incomplete={"request", "time"})
        bad_line = name == "misheard"
        takes = (speak(options.piper, options.voice, text) for _ in count())
        draws = (carried(take, bad_line, rng) for take in takes for _ in range(1 + 9 * bad_line))
        samples = next(
            d for d in draws if Turn(nbest=tuple(sphinx.recognise(d, grammar))).text == heard
        )
        label = f"“{text}”" + " (bad line)" * bad_line
        soundfile.write(PAGE / "clips" / f"{name}.flac", samples, RATE)
        index.append({"file": f"{name}.flac", "label": label})
    listing = json.dumps(index, indent=2, ensure_ascii=False)
    (PAGE / "clips/clips.json").write_text(listing + "\n", "utf-8")


if __name__ == "__main__":
    main()
