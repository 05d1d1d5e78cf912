"""A stored Tundish regressor of one target, run by PyTorch and LightGBM. No input may be missing."""

from collections.abc import Iterable
from typing import Any

import lightgbm
import numpy as np
import torch
from numpy.typing import NDArray

from gcn import Gcn

type Floats = NDArray[np.floating]

LEAST_SPREAD_SHARE = 0.2


def floats(values: Iterable[float]) -> Floats:
    return np.array(list(values), np.float32)


def split_into_trees(nodes: NDArray[np.void]) -> list[NDArray[np.void]]:
    # A tree ends when it has one leaf more than it has splits.
    whole_trees = np.maximum.accumulate(np.cumsum(np.where(nodes["column"] >= 0, -1, 1))).clip(0)
    return np.split(nodes, np.flatnonzero(np.diff(whole_trees, prepend=0))[:-1] + 1)


def booster(listed: list[NDArray[np.void]], columns: int) -> lightgbm.Booster:
    """Writes the trees in LightGBM's text format."""
    trees = []
    for number, tree in enumerate(listed):
        split = tree["column"] >= 0
        names = np.where(split, np.cumsum(split) - 1, -np.cumsum(~split))
        lines = {
            "num_leaves": [np.sum(~split)],
            "num_cat": [0],
            "split_feature": tree["column"][split].tolist(),
            "threshold": tree["number"][split].tolist(),
            "left_child": names[1::2].tolist(),
            "right_child": names[2::2].tolist(),
            "leaf_value": tree["number"][~split].tolist(),
        }
        trees.append(f"Tree={number}\n" + "".join(f"{key}={' '.join(map(str, line))}\n" for key, line in lines.items()))
    header = (
        f"tree\nversion=v4\nnum_class=1\nlabel_index=0\nmax_feature_idx={columns - 1}\nobjective=regression\n"
        f"feature_names={' '.join(f'x{i}' for i in range(columns))}\nfeature_infos={' '.join(['none'] * columns)}\n"
    )
    return lightgbm.Booster(model_str="\n".join([header, *trees, "end of trees\n"]))


class Forest:
    """A stored learning::Forest."""

    def __init__(self, stored: bytes, columns: int) -> None:
        self.trimmed = int.from_bytes(stored[:4], "little")
        trees = split_into_trees(np.frombuffer(stored[4:], [("column", "<i2"), ("number", "<f4")]))
        self.booster = booster(trees, columns)
        leaves = [tree["number"][tree["column"] < 0] for tree in trees]
        self.leaves = np.concatenate(leaves)
        self.first_leaves = np.cumsum([0, *map(len, leaves[:-1])])

    def predict(self, x: Floats) -> Floats:
        if self.trimmed == 0:
            return self.booster.predict(x, num_threads=1)
        leaves = self.leaves[self.first_leaves + self.booster.predict(x, num_threads=1, pred_leaf=True)]
        return np.sort(leaves)[:, self.trimmed : -self.trimmed].mean(1) * len(self.first_leaves)


class Model:
    def __init__(self, stored: Any) -> None:
        inputs, router, (target,) = stored.features.inputs, stored.router, stored.targets
        computed = len(stored.features.computed)
        self.least = floats([column.least for column in inputs] + [-np.inf] * computed)
        self.most = floats([column.most for column in inputs] + [np.inf] * computed)
        self.elements, self.lows, self.ranges = list(router.columns), floats(router.lows), floats(router.ranges)
        self.centres = floats(router.centres).reshape(-1, len(self.elements))
        self.target = target
        self.categories = {category.column: floats(category.values) for category in target.categories}
        self.weights, self.spread_weights = floats(target.weights), floats(target.spread.weights)
        self.forests = [Forest(forest, len(self.least)) for forest in target.forests]
        self.spread_forest = Forest(target.spread.forest, len(self.least))
        networks = target.networks
        self.nodes = list(networks.columns)
        self.networks = [
            [
                Gcn(len(self.nodes), *(torch.tensor(a.values) for a in (networks.ramps, adjacency, weights))).eval()
                for weights in networks.weights[cluster :: len(self.centres)]
            ]
            for cluster, adjacency in enumerate(networks.adjacencies)
        ]

    @torch.inference_mode()
    def by_networks(self, x: Floats, clusters: NDArray[np.intp]) -> Floats:
        predicted = np.empty(len(x), np.float32)
        for cluster in set(clusters.tolist()):
            rows, seeds = clusters == cluster, self.networks[cluster]
            bases = seeds[0].bases(torch.from_numpy(x[rows][:, self.nodes]))
            predicted[rows] = sum(network(bases).numpy() for network in seeds) / len(seeds)
        return predicted

    def predict(self, features: Floats) -> tuple[Floats, NDArray[np.intp]]:
        """Gives [3, rows], the values and their intervals' ends, and the clusters."""
        x = features.clip(self.least, self.most)
        composition = ((x[:, self.elements] - self.lows) / self.ranges).clip(0, 1)
        clusters = np.square(composition[:, None] - self.centres).sum(2).argmin(1)
        by_forest = self.spread_forest.predict(x)
        for column, values in self.categories.items():
            x[:, column] = values[x[:, column].astype(int) + 1]
        members = np.array([self.by_networks(x, clusters), *(f.predict(x) for f in self.forests)])

        mean = self.target.spread.mean_error
        disagreement = np.ptp(members, axis=0) * (mean / self.target.spread.mean_disagreement)
        spread = self.spread_weights @ [np.full(len(x), mean), by_forest, disagreement]
        half_width = self.target.quantile * spread.clip(LEAST_SPREAD_SHARE * mean)
        scale = self.target.scale
        values = scale.centre + scale.scale * (self.weights @ members + np.outer([0, -1, 1], half_width))
        return np.exp(values) if scale.logarithmic else values, clusters
