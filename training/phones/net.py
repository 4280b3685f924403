"""The phone net: a small convolutional network that looks a quarter of a second each way."""

import torch
from torch import Tensor, nn

from sayagain.speech.spectra import BANDS
from training.phones.inventory import PHONES, STATES

WIDTH = 192
# A short reach keeps the net from learning words, which would not carry to other languages.
_DILATIONS = (1, 2, 3, 2, 1)


def _layer(inputs: int, outputs: int, *, size: tuple[int, int], **options: object) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, bias=False, **options),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class PhoneNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.spectral = nn.Sequential(
            _layer(1, 24, size=(4, 6), stride=(2, 2), padding=(1, 2)),
            _layer(24, 48, size=(3, 4), stride=(1, 2), padding=(1, 1)),
            _layer(48, WIDTH, size=(1, BANDS // 4)),
        )
        self.temporal = nn.ModuleList(
            _layer(WIDTH, WIDTH, size=(3, 1), dilation=(step, 1), padding=(step, 0))
            for step in _DILATIONS
        )
        self.phones = nn.Linear(WIDTH, len(PHONES))
        self.states = nn.Linear(WIDTH, len(PHONES) * STATES)
        self.to(memory_format=torch.channels_last)

    def hidden(self, features: Tensor) -> Tensor:
        """From (10 ms frames, BANDS) to (20 ms frames, WIDTH)."""
        hidden = self.spectral(features[None, None])
        for layer in self.temporal:
            hidden = hidden + layer(hidden)
        return hidden[0, :, :, 0].T

    def forward(self, features: Tensor) -> Tensor:
        return (self.phones(self.hidden(features)) / 1.5).softmax(dim=1)
