"""Train the phone net on the clips from training.phones.prepare.

python -m training.phones.train CORPORA CLIPS.pickle [--steps N] [--output phones.onnx]
"""

import argparse
import pickle
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.utils.data import DataLoader, IterableDataset

from sayagain.speech.models import SHIPPED_NET
from training.phones.batches import Batch, batches
from training.phones.export import export
from training.phones.inventory import STATES, Clip
from training.phones.net import PhoneNet

_MUON_RATE, _ADAM_RATE, _DECAY = 0.012, 0.003, 0.05
_CONTRAST = 10
# Frames this close in 10 ms steps are not asked to differ.
_NEIGHBOURS = 8
# Three times faster on a CPU that has it, and much slower on one that does not.
_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class Renderings(IterableDataset[Batch]):
    def __init__(self, clips: list[Clip], noises: Path) -> None:
        self._clips, self._noises = clips, noises

    def __iter__(self) -> Iterator[Batch]:
        return batches(self._clips, self._noises, np.random.default_rng(0))


def losses(net: PhoneNet, batch: Batch) -> Tensor:
    """Name each frame's phone and its third, and tell its twin from every other frame."""
    features, states, twins = map(torch.as_tensor, batch)
    with torch.autocast("cpu", enabled=_BFLOAT16):
        hidden = net.hidden(features).float()
    logits = net.phones(hidden)
    # Twins are compared as turns will be: by the Bhattacharyya coefficient of the posteriors.
    roots = (logits.log_softmax(dim=1) / 2).exp()
    likeness = _CONTRAST * roots[twins[:, 0]] @ roots[twins[:, 1]].T
    near = ((twins[:, 2, None] - twins[:, 2]).abs() < _NEIGHBOURS).fill_diagonal_(False)
    return torch.stack(
        [
            cross_entropy(logits, torch.where(states < 0, states, states // STATES)),
            cross_entropy(net.states(hidden), states),
            cross_entropy(likeness.masked_fill(near, -30), torch.arange(len(twins))),
        ]
    )


def orthogonalised(update: Tensor) -> Tensor:
    """Muon's Newton-Schulz iteration (Jordan et al. 2024). torch's own takes no convolutions."""
    matrix = update.reshape(len(update), -1) / (update.norm() + 1e-9)
    matrix = matrix.bfloat16() if _BFLOAT16 else matrix
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.7750 * gram) @ matrix
    return matrix.float().reshape(update.shape)


def train(net: PhoneNet, source: Iterator[Batch], progress: Iterable[float]) -> None:
    """One step for each value of `progress`, which runs from 0 to 1."""
    inner = [net.spectral[3], net.merge[0], *(layer[0] for layer in net.temporal)]
    momenta = {layer.weight: torch.zeros_like(layer.weight) for layer in inner}
    adam = torch.optim.AdamW([p for p in net.parameters() if p not in momenta], fused=True)
    recent = []
    for step, (done, batch) in enumerate(zip(progress, source, strict=False), 1):
        pace = min(step / 40, 1, (1 - done) / 0.7)
        net.zero_grad()
        parts = losses(net, batch)
        parts.sum().backward()
        adam.param_groups[0]["lr"] = _ADAM_RATE * pace
        adam.step()
        with torch.no_grad():
            for weight, momentum in momenta.items():
                momentum.lerp_(weight.grad, 0.07)
                update = orthogonalised(weight.grad.lerp(momentum, 0.93))
                weight -= _MUON_RATE * pace * (update + _DECAY * weight)
        recent.append(parts.tolist())
        if step % 100 == 0:
            print(f"step {step}: losses {np.mean(recent[-100:], axis=0).round(3)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("clips", type=Path)
    parser.add_argument("--steps", type=int, default=30_000)
    parser.add_argument("--output", type=Path, default=SHIPPED_NET)
    arguments = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    clips = pickle.loads(arguments.clips.read_bytes())
    # A second process renders the next batches while this one learns.
    renderings = Renderings(clips, arguments.corpora / "speech/noise")
    source = iter(DataLoader(renderings, batch_size=None, num_workers=1))
    net = PhoneNet()
    train(net, source, np.linspace(0, 1, arguments.steps, endpoint=False))
    export(net, arguments.output)


if __name__ == "__main__":
    main()
