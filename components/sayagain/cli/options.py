"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

LabelledLogs = Annotated[
    list[str],
    Argument(metavar="LOG...", help="Call logs with `truth`, or marks saved from a replay page."),
]
Values = Annotated[
    Path | None, Option(help="JSON: for each slot, its known values or an object with its kind.")
]
Model = Annotated[Path | None, Option(help="A model made by `sayagain fit`.")]
Prior = Annotated[float | None, Option(help="This bot's share of repeated turns.")]
SpeechModel = Annotated[
    str | None, Option(help="A model to listen with: an ONNX file, a folder or a hub name.")
]
Audio = Annotated[bool, Option(help="Listen to the audio files that a log names.")]
