"""Export wav2vec2-base as a folder that sayagain can use as its speech model.

python -m training.phones.wav2vec2 FOLDER
"""

import argparse
import json
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import Wav2Vec2ForCTC, Wav2Vec2Processor

MODEL = "facebook/wav2vec2-base-960h"
_MODEL_RATE = 16_000


class Logits(nn.Module):
    def __init__(self, model: Wav2Vec2ForCTC) -> None:
        super().__init__()
        self.model = model

    def forward(self, samples: Tensor) -> Tensor:
        return self.model(samples).logits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    model = Wav2Vec2ForCTC.from_pretrained(MODEL, attn_implementation="eager").eval()
    vocabulary = Wav2Vec2Processor.from_pretrained(MODEL).tokenizer.get_vocab()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    (arguments.folder / "vocab.json").write_text(json.dumps(vocabulary))
    settings = {"sampling_rate": _MODEL_RATE, "do_normalize": True}
    (arguments.folder / "preprocessor_config.json").write_text(json.dumps(settings))
    torch.onnx.export(
        Logits(model).eval(),
        (torch.randn(1, _MODEL_RATE),),
        str(arguments.folder / "model.onnx"),
        input_names=["input_values"],
        output_names=["logits"],
        dynamic_axes={"input_values": {1: "samples"}, "logits": {1: "frames"}},
        opset_version=17,
        dynamo=False,
    )


if __name__ == "__main__":
    main()
