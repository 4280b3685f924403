"""Export wav2vec2-base as a folder that sayagain can use as its speech model.

python -m training.phones.wav2vec2 FOLDER [--clips CLIPS.pickle]

The model's own output spells letters. With the clips from training.phones.prepare, it is cut
after its eighth layer, where phones are plainest, and given a linear layer that names them.
"""

import argparse
import json
import pickle
from pathlib import Path

import numpy as np
import soxr
import torch
from torch import Tensor, nn
from transformers import Wav2Vec2ForCTC, Wav2Vec2Processor

from sayagain.speech.spectra import RATE
from training.phones.inventory import PHONES, STATES, UNLABELLED, Clip

MODEL = "facebook/wav2vec2-base-960h"
_MODEL_RATE = 16_000
_PHONE_LAYER = 8
_CLIPS = 150
# A linear layer fitted on minutes of speech is overconfident on other speech.
_TEMPERATURE = 2


def fit_phone_layer(encoder: nn.Module, clips: list[Clip]) -> nn.Linear:
    recorded = [clip for clip in clips if clip.source != "synthetic"]
    vectors, labels = [], []
    for index in np.random.default_rng(0).permutation(len(recorded))[:_CLIPS]:
        clip = recorded[index]
        samples = soxr.resample(clip.voices[0][: 4 * RATE].astype(np.float32), RATE, _MODEL_RATE)
        with torch.no_grad():
            vectors.append(encoder(torch.from_numpy(samples / samples.std())[None])[0][0])
        states = torch.from_numpy(clip.labels[1::2][: len(vectors[-1])]).long()
        labels.append(torch.where(states < 0, UNLABELLED, states // STATES))
    inputs, targets = torch.cat(vectors), torch.cat(labels)
    layer = nn.Linear(inputs.shape[1], len(PHONES))
    optimiser = torch.optim.AdamW(layer.parameters(), 0.01, weight_decay=0.1)
    for _ in range(150):
        optimiser.zero_grad()
        nn.functional.cross_entropy(layer(inputs), targets).backward()
        optimiser.step()
    with torch.no_grad():
        for parameter in layer.parameters():
            parameter /= _TEMPERATURE
    return layer


class Logits(nn.Module):
    def __init__(self, model: Wav2Vec2ForCTC) -> None:
        super().__init__()
        self.model = model

    def forward(self, samples: Tensor) -> Tensor:
        return self.model(samples).logits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--clips", type=Path)
    arguments = parser.parse_args()
    model = Wav2Vec2ForCTC.from_pretrained(MODEL, attn_implementation="eager").eval()
    vocabulary = Wav2Vec2Processor.from_pretrained(MODEL).tokenizer.get_vocab()
    if arguments.clips:
        model.wav2vec2.encoder.layers = model.wav2vec2.encoder.layers[:_PHONE_LAYER]
        model.lm_head = fit_phone_layer(model.wav2vec2, pickle.loads(arguments.clips.read_bytes()))
        vocabulary = {phone: index for index, phone in enumerate(PHONES)}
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
