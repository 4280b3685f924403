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
    from sayagain.evaluation.capture import score_capture
    from sayagain.evaluation.detection import has_detection_labels, score_detection
    from sayagain.evaluation.offers import score_offers
    from sayagain.evaluation.tables import print_evaluation
    from sayagain.logs.read import listener, read_calls, read_values

    known = read_values(values) if values else None
    detector = Detector(model, values=known, prior=prior, window=window)
    calls = [
        replace(call, turns=[replace(turn, nbest=turn.nbest[:hypotheses]) for turn in call.turns])
        for call in read_calls(logs, listen=listener(speech_model) if audio else None)
    ]
    captures, repairs = score_capture(calls, detector), score_offers(calls, detector)
    scores_detection = has_detection_labels(calls, detector) or not captures
    detection = score_detection(calls, detector) if scores_detection else None
    if json:
        results = {"detection": detection, "repair": repairs, "capture": captures or None}
        print(msgspec.json.encode(results).decode())
    else:
        print_evaluation(detection, repairs, captures)
    if known and not (repairs or captures):
        print("Repair is not scored: no `truth.values` restates a known value.", file=sys.stderr)
