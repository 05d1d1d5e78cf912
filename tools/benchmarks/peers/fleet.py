"""Prints the seconds that a batch of one reading from each of 1,000 machines takes, in this process.

Kalman filters in NumPy, LightGBM, and states and readings in SQLite. It does less than Tundish: no call, checks,
late readings, survival curves or record of requests.
"""

import sqlite3
import sys
import time
from pathlib import Path

import lightgbm
import numpy as np

MACHINES, SENSORS, BATCHES, AGILITY = 1000, 6, 30, 1e-4


def main() -> None:
    random = np.random.default_rng(0)
    inputs = random.normal(size=(8000, 2 * SENSORS))
    settings = {"num_leaves": 15, "verbose": -1, "num_threads": 1}
    trees = lightgbm.train(settings, lightgbm.Dataset(inputs, np.tanh(inputs).sum(axis=1)), 120)
    store = sqlite3.connect(Path(sys.argv[1]) / "peer.sqlite")
    store.executescript("""
        PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
        CREATE TABLE machines (machine TEXT PRIMARY KEY, state BLOB);
        CREATE TABLE readings (machine TEXT, taken REAL, reading BLOB, PRIMARY KEY (machine, taken)) WITHOUT ROWID;""")
    names = [f"SIM-M{number:04}" for number in range(MACHINES)]
    store.executemany("INSERT INTO machines VALUES (?, ?)", [(name, np.ones((5, SENSORS)).tobytes()) for name in names])
    seconds = []
    for day in range(BATCHES):
        readings = random.normal(size=(MACHINES, SENSORS))
        start = time.perf_counter()
        stored = dict(store.execute("SELECT machine, state FROM machines"))
        states = np.frombuffer(b"".join(stored[name] for name in names)).reshape(MACHINES, 5, SENSORS)
        level, slope, a, b, c = states.transpose(1, 0, 2)
        level, a, b, c = level + slope, a + 2 * b + c + AGILITY / 3, b + c + AGILITY / 2, c + AGILITY
        surprise = (readings - level) / (a + 1)
        states = np.stack(
            [level + a * surprise, slope + b * surprise, a / (a + 1), b / (a + 1), c - b * b / (a + 1)], 1
        )
        trees.predict(states[:, :2].reshape(MACHINES, -1), num_threads=1)
        with store:
            store.executemany("REPLACE INTO machines VALUES (?, ?)", zip(names, map(bytes, states), strict=True))
            rows = zip(names, [day] * MACHINES, map(bytes, readings), strict=True)
            store.executemany("INSERT INTO readings VALUES (?, ?, ?)", rows)
        seconds.append(time.perf_counter() - start)
    print(np.median(seconds))


if __name__ == "__main__":
    main()
