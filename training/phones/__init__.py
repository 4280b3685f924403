"""Trains the phone net that ships in the wheel. See docs/audio.md."""
