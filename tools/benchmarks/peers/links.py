"""Trains a link model in PyTorch on a folder of triples for some seconds, and prints its filtered test MRR.

The parameters that validate best are kept, and validation does not count towards the time.
"""

import copy
import gzip
import sys
import time
from collections import defaultdict
from pathlib import Path

import torch
from torch import Tensor

from link_networks import MODELS, LinkNetwork

CHECKS = 5
MOST_VALIDATED = 2000


def read(folder: Path) -> tuple[dict[str, Tensor], int, int]:
    """Each part as rows of (given, directed relation, answer), two for a triple; then the counts of both."""
    entities: dict[str, int] = defaultdict(lambda: len(entities))
    relations: dict[str, int] = defaultdict(lambda: len(relations))
    parts = {}
    for part in ("train", "valid", "test"):
        rows = []
        for line in gzip.decompress((folder / f"{part}.tsv.gz").read_bytes()).decode().splitlines():
            head, relation, tail = line.split("\t")
            rows.append((entities[head], 2 * relations[relation], entities[tail]))
            rows.append((entities[tail], 2 * relations[relation] + 1, entities[head]))
        parts[part] = torch.tensor(rows)
    return parts, len(entities), 2 * len(relations)


@torch.no_grad()
def mrr(network: LinkNetwork, queries: Tensor, known: Tensor) -> float:
    """Ties take their mean rank, and an entity is no answer to its own query, as in Tundish."""
    answers = defaultdict(list)
    for given, relation, answer in known.tolist():
        answers[given, relation].append(answer)
    total = 0.0
    for batch in queries.split(16):
        scores = network.score_all(batch[:, 0], batch[:, 1])
        own = scores.gather(1, batch[:, 2:])
        for row, (given, relation, _) in enumerate(batch.tolist()):
            scores[row, [given, *answers[given, relation]]] = -torch.inf
        total += (1 / (1 + (scores > own).sum(1) + (scores == own).sum(1) / 2)).sum().item()
    return total / len(queries)


def main() -> None:
    parts, entities, relations = read(Path(sys.argv[1]))
    seconds, threads = float(sys.argv[3]), int(sys.argv[4])
    torch.set_num_threads(threads)
    torch.manual_seed(0)
    train, valid = parts["train"], parts["valid"]
    network = MODELS[sys.argv[2]](train, entities, relations)
    optimiser = network.optimiser()
    batches: list[Tensor] = []
    best = (-1.0, network.state_dict())
    for check in range(CHECKS):
        # Each stretch is as long as all before it, since small graphs are soon overfitted.
        end = time.perf_counter() + seconds / 2 ** (CHECKS - max(check, 1))
        while time.perf_counter() < end:
            batches = batches or list(train[torch.randperm(len(train))].split(network.batch_rows))
            optimiser.zero_grad()
            network.loss(*batches.pop().unbind(1)).backward()
            optimiser.step()
        score = mrr(network, valid[:MOST_VALIDATED], torch.cat([train, valid]))
        if score > best[0]:
            best = (score, copy.deepcopy(network.state_dict()))
    network.load_state_dict(best[1])
    print(mrr(network, parts["test"], torch.cat(list(parts.values()))))


if __name__ == "__main__":
    main()
