"""The phone net: a small convolutional network that looks a fifth of a second each way."""

import torch
from torch import Tensor, nn

from sayagain.speech.spectra import BANDS
from training.phones.inventory import PHONES, STATES

WIDTH = 256
# A short reach keeps the net from learning words, which would not carry to other languages.
_DILATIONS = (1, 2, 3, 2, 1)


def _dense(inputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, WIDTH, bias=False), nn.BatchNorm1d(WIDTH), nn.ReLU())


class PhoneNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.spectral = nn.Sequential(
            nn.Conv2d(1, 24, (4, 6), stride=(2, 2), padding=(1, 2), bias=False),
            nn.BatchNorm2d(24),
            nn.ReLU(inplace=True),
            nn.Conv2d(24, 48, (3, 4), stride=(1, 2), padding=(1, 1), bias=False),
            nn.BatchNorm2d(48),
            nn.ReLU(inplace=True),
        ).to(memory_format=torch.channels_last)
        self.merge = _dense(48 * BANDS // 4)
        self.temporal = nn.ModuleList(_dense(3 * WIDTH) for _ in _DILATIONS)
        self.phones = nn.Linear(WIDTH, len(PHONES))
        # Used in training only: telling a phone's start from its end sharpens the layers below.
        self.states = nn.Linear(WIDTH, len(PHONES) * STATES)

    def hidden(self, features: Tensor) -> Tensor:
        """From (10 ms frames, BANDS) to (20 ms frames, WIDTH)."""
        hidden = self.merge(self.spectral(features[None, None])[0].permute(1, 2, 0).flatten(1))
        for step, layer in zip(_DILATIONS, self.temporal, strict=True):
            # A convolution over time. As a matrix product it trains three times faster on a CPU.
            padded = nn.functional.pad(hidden, (0, 0, step, step))
            hidden = hidden + layer(torch.cat([padded[: -2 * step], hidden, padded[2 * step :]], 1))
        return hidden

    def forward(self, features: Tensor) -> Tensor:
        return self.phones(self.hidden(features)).softmax(dim=1)
