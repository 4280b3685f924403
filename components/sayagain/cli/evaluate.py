"""`sayagain evaluate`."""

import sys
from typing import Annotated

from typer import Option

from sayagain.cli import options


def evaluate(
    logs: options.LabelledLogs,
    values: options.Values = None,
    model: options.Model = None,
    prior: options.Prior = None,
    window: Annotated[int, Option(help="How many earlier turns a turn is compared with.")] = 3,
    hypotheses: Annotated[
        int | None, Option(min=0, help="Read only this many of each turn's hypotheses.")
    ] = None,
    audio: options.Audio = True,
    speech_model: options.SpeechModel = None,
    json: Annotated[bool, Option("--json", help="Print JSON instead of tables.")] = False,
) -> None:
    """Score the detector and the papers' methods on labelled logs."""
    import msgspec
    from msgspec.structs import replace

    from sayagain.detector import Detector
    from sayagain.evaluation.detection import score_detection
    from sayagain.evaluation.offers import score_offers
    from sayagain.evaluation.tables import print_evaluation
    from sayagain.logs.read import listener, read_calls, read_values

    known = read_values(values) if values else None
    detector = Detector(model, values=known, prior=prior, window=window)
    calls = [
        replace(call, turns=[replace(turn, nbest=turn.nbest[:hypotheses]) for turn in call.turns])
        for call in read_calls(logs, listen=listener(speech_model) if audio else None)
    ]
    detection, repairs = score_detection(calls, detector), score_offers(calls, detector)
    if json:
        print(msgspec.json.encode({"detection": detection, "repair": repairs}).decode())
    else:
        print_evaluation(detection, repairs)
    if known and not repairs:
        print("Repair is not scored: no `truth.values` restates a known value.", file=sys.stderr)
