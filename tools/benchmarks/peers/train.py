"""Trains the network on the arrays in a folder. Prints the seconds and the last epoch's loss."""

import math
import sys
import time
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import smooth_l1_loss

from gcn import Gcn

WARM_UP_SHARE = 0.1


def share_of_rate(done: float) -> float:
    if done < WARM_UP_SHARE:
        return done / WARM_UP_SHARE
    return (1 + math.cos(math.pi * (done - WARM_UP_SHARE) / (1 - WARM_UP_SHARE))) / 2


def main() -> None:
    folder = Path(sys.argv[1])
    epochs, batch_rows = map(int, sys.argv[2:4])
    rate, decay, dropped, beta = map(float, sys.argv[4:8])
    x, y, ramps, adjacency, weights = (
        torch.from_numpy(np.fromfile(folder / name, np.float32)) for name in ("x", "y", "ramps", "adjacency", "weights")
    )
    x = x.view(len(y), -1)
    torch.manual_seed(0)
    network = Gcn(x.shape[1], ramps, adjacency, weights, dropped)
    adam = torch.optim.AdamW(network.parameters(), weight_decay=decay, fused=True)
    batches = math.ceil(len(y) / batch_rows)

    start = time.perf_counter()
    bases = network.bases(x)
    for epoch in range(epochs):
        mean_loss = 0.0
        for batch, rows in enumerate(torch.randperm(len(y)).tensor_split(batches)):
            adam.param_groups[0]["lr"] = rate * share_of_rate((epoch + (batch + 0.5) / batches) / epochs)
            loss = smooth_l1_loss(network(bases.index_select(0, rows)), y[rows], beta=beta)
            adam.zero_grad()
            loss.backward()
            adam.step()
            mean_loss += loss.item() / batches
    print(time.perf_counter() - start, mean_loss)


if __name__ == "__main__":
    main()
