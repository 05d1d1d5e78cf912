"""Tundish's graph network in PyTorch, from arrays laid out as in gcn/design.h."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, silu

CHANNELS = 8
LAYERS = 2
HIDDEN = 128
LANES = 16


def padded(count: int) -> int:
    return math.ceil(count / LANES) * LANES


class Gcn(nn.Module):
    def __init__(self, nodes: int, ramps: Tensor, adjacency: Tensor, weights: Tensor, dropped: float = 0) -> None:
        super().__init__()
        width = padded(nodes)
        self.start, self.slope, self.top, self.mean = ramps.view(4, -1, width)[:, :, :nodes].contiguous()
        self.adjacency = adjacency.view(nodes, width)[:, :nodes].contiguous()
        self.dropped = dropped

        def take(*shape: int) -> Tensor:
            nonlocal weights
            size = math.prod(shape)
            part, weights = weights[:size], weights[padded(size) :]
            return part.view(shape)

        def parameter(values: Tensor) -> nn.Parameter:
            return nn.Parameter(values.clone(memory_format=torch.contiguous_format))

        self.embedding = parameter(take(len(self.start), CHANNELS, width)[:, :, :nodes].permute(2, 0, 1))
        self.edges, self.mixes, self.biases = nn.ParameterList(), nn.ParameterList(), nn.ParameterList()
        for _ in range(LAYERS):
            self.edges.append(parameter(take(nodes, width)[:, :nodes]))
            mix = take(CHANNELS + 1, CHANNELS)
            self.mixes.append(parameter(mix[:-1]))
            self.biases.append(parameter(mix[-1]))
        hidden = take(CHANNELS, nodes, HIDDEN).transpose(0, 1).reshape(-1, HIDDEN)
        self.hidden = parameter(hidden)
        self.hidden_bias = parameter(take(HIDDEN))
        self.output = parameter(take(HIDDEN))
        self.output_bias = parameter(take(1))

    def bases(self, x: Tensor) -> Tensor:
        """From [rows, nodes] to [rows, nodes, bases]. They have no weights, so are computed once."""
        ramps = ((x.unsqueeze(1) - self.start) * self.slope).relu_().minimum(self.top) - self.mean
        return ramps.transpose(1, 2).contiguous()

    def forward(self, bases: Tensor) -> Tensor:
        # [nodes, rows, channels], which makes each step of a layer one matrix product.
        state = torch.bmm(bases.transpose(0, 1), self.embedding)
        for edges, mix, bias in zip(self.edges, self.mixes, self.biases, strict=True):
            messages = (self.adjacency + edges).T @ state.flatten(1)
            state = state + silu(torch.addmm(bias, messages.view(-1, CHANNELS), mix)).view_as(state)
        hidden = torch.addmm(self.hidden_bias, state.transpose(0, 1).flatten(1), self.hidden)
        units = torch.cat([hidden[:, :1], dropout(silu(hidden[:, 1:]), self.dropped, self.training)], 1)
        return torch.addmv(self.output_bias, units, self.output)
