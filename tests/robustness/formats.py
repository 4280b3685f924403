from pathlib import Path

from tests.speech.builders import CLIPS

# Files in a released format. They are never regenerated: a new format adds new ones.
STORED = Path(__file__).with_name("stored")
TRACKER, MODEL = STORED / "tracker-1.json", STORED / "model-1.json"
RELEASED_BOT, RELEASED_RASA_MODEL = STORED / "example-bot-1", STORED / "example-bot-1.tar.gz"
CLIP = CLIPS / "word.ogg"
