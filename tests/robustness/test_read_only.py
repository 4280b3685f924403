import os
import shutil
import subprocess
import sys
from pathlib import Path

import sayagain
from tests.speech.builders import CLIPS

CALL = """
import sys
from pathlib import Path

from numba.core.event import install_recorder

import sayagain
from sayagain import Detector, Hypothesis, Prompt, Turn
from sayagain.speech.frontend import FrontEnd

assert Path(sayagain.__file__).is_relative_to(Path.cwd())
detector, front_end = Detector(values={"city": ["Austin", "Boston"]}), FrontEnd()
with install_recorder("numba:compile") as loading:
    detector.warm_up()
    front_end.warm_up()
with install_recorder("numba:compile") as calling:
    turns = []
    for text, slot, clip in zip(
        ["to boss tin | to bus in", "no austin", "main street", "mean treat"],
        ["city", "city", "street", "street"],
        sys.argv[1:],
    ):
        asked = Prompt(f"Boston. Which {slot}?", asks=slot, values={"city": "Boston"})
        sound = front_end.listen(Path(clip))
        turns.append(Turn(nbest=tuple(map(Hypothesis, text.split(" | "))), bot=asked, sound=sound))
        verdict = detector.detect(turns[-1], turns[:-1])
print(bool(loading.buffer), len(calling.buffer), "sound" in verdict.sources)
"""


def test_with_nowhere_to_write_every_kernel_is_compiled_before_the_first_call(tmp_path):
    package = tmp_path / "sayagain"
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(sayagain.__file__).parent, package, ignore=ignore)
    # Permissions do not stop root, but a file in the place of each cache folder does.
    for folder in [package, *filter(Path.is_dir, package.rglob("*"))]:
        (folder / "__pycache__").touch()
    blocked = str(package / "__pycache__")
    environment = os.environ | dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], blocked)
    clips = [CLIPS / f"{name}.ogg" for name in ("sentence", "word", "other", "word-slow")]
    command = [sys.executable, "-c", CALL, *clips]
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert run.stdout.split() == ["True", "0", "True"], run.stderr
    assert not list(tmp_path.rglob("*.nbi"))
