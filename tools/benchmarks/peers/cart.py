"""scikit-learn's CART on the arrays in a folder.

With a depth, it prints the seconds of one fit and its accuracy on the rows of fold 0. Without, it prints the
accuracy and the mean leaves over the folds, of trees that are pruned by cross-validation within the others.
"""

import sys
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.tree import DecisionTreeClassifier

STRENGTHS = 12


def pruned(x: NDArray[np.float32], labels: NDArray[np.int32], groups: NDArray[np.int32]) -> DecisionTreeClassifier:
    tree = DecisionTreeClassifier(random_state=0)
    alphas = np.unique(tree.cost_complexity_pruning_path(x, labels).ccp_alphas.clip(0))
    grid = {"ccp_alpha": np.quantile(alphas[:-1], np.linspace(0, 1, STRENGTHS))}
    folds = GroupKFold(5, shuffle=True, random_state=0)
    return GridSearchCV(tree, grid, cv=folds).fit(x, labels, groups=groups).best_estimator_


def main() -> None:
    folder = Path(sys.argv[1])
    labels, groups, folds = (np.fromfile(folder / name, np.int32) for name in ("labels", "groups", "folds"))
    x = np.fromfile(folder / "x", np.float32).reshape(len(labels), -1)
    if len(sys.argv) > 2:
        train_x, train_labels = x[folds != 0], labels[folds != 0]
        start = time.perf_counter()
        tree = DecisionTreeClassifier(max_depth=int(sys.argv[2]), random_state=0).fit(train_x, train_labels)
        print(time.perf_counter() - start, 100 * tree.score(x[folds == 0], labels[folds == 0]))
        return
    right, leaves = 0, []
    for fold in np.unique(folds):
        held = folds == fold
        tree = pruned(x[~held], labels[~held], groups[~held])
        right += (tree.predict(x[held]) == labels[held]).sum()
        leaves.append(tree.get_n_leaves())
    print(100 * right / len(labels), np.mean(leaves))


if __name__ == "__main__":
    main()
