"""The network: a residual tower, and five heads that each give a plane.

Nothing in it pools over the board. The margin and its variance are sums over the points, so what
it learns on small boards holds on large ones.
"""

import torch
from torch import Tensor, nn

from kropki.computer.core.features import NUM_PLANES
from kropki.computer.core.tree import NUM_HEADS

CHANNELS = 32
DILATIONS = (1, 2, 1, 2, 1)
"""One for each block. Together they let a point see 13 points each way."""
_MARGIN_SCALE = 0.1
_VARIANCE_OFFSET = 4.0


class Block(nn.Module):
    def __init__(self, dilation: int) -> None:
        super().__init__()
        self.first = nn.Conv2d(CHANNELS, CHANNELS, 3, padding=dilation, dilation=dilation)
        self.second = nn.Conv2d(CHANNELS, CHANNELS, 3, padding=1)
        # A block that starts as the identity needs no normalisation (Fixup, Zhang et al. 2019).
        nn.init.zeros_(self.second.weight)

    def forward(self, trunk: Tensor) -> Tensor:
        return torch.relu(trunk + self.second(torch.relu(self.first(trunk))))


class Model(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Conv2d(NUM_PLANES, CHANNELS, 3, padding=1)
        self.blocks = nn.Sequential(*map(Block, DILATIONS))
        self.neck = nn.Conv2d(CHANNELS, 2 * CHANNELS, 1)
        self.heads = nn.Conv2d(2 * CHANNELS, NUM_HEADS, 1)
        nn.init.zeros_(self.heads.weight)
        nn.init.zeros_(self.heads.bias)

    def hidden_layers(self) -> list[tuple[nn.Conv2d, nn.Conv2d]]:
        """Returns each layer that only one other reads, with that reader."""
        blocks = [each for each in self.blocks if isinstance(each, Block)]
        return [*((block.first, block.second) for block in blocks), (self.neck, self.heads)]

    def forward(self, planes: Tensor) -> Tensor:
        """Returns the mover's planes, in the order that `kropki.computer.core.tree` names them."""
        hidden = torch.relu(self.neck(self.blocks(torch.relu(self.stem(planes)))))
        # Rounding to bfloat16 would add up over the board.
        with torch.autocast(planes.device.type, enabled=False):
            policy, ownership, margin, variance, human = self.heads(hidden.float()).split(1, dim=1)
        variance = nn.functional.softplus(variance - _VARIANCE_OFFSET)
        return torch.cat([policy, ownership.tanh(), _MARGIN_SCALE * margin, variance, human], dim=1)
