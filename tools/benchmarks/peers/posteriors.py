"""Prints pyAgrum's mean seconds for all posteriors of a case, then each case's posteriors on a line.

The first argument is a BIF file. The second has a line for each case, with the place of each variable's state, or -1.
"""

import sys
import time
from pathlib import Path

import pyagrum


def main() -> None:
    pyagrum.setNumberOfThreads(1)
    network = pyagrum.loadBN(sys.argv[1])
    engine = pyagrum.LazyPropagation(network)
    lines = Path(sys.argv[2]).read_text().splitlines()
    cases = [{node: int(state) for node, state in enumerate(line.split()) if state != "-1"} for line in lines]
    answers = []
    start = time.perf_counter()
    for evidence in cases:
        engine.setEvidence(evidence)
        engine.makeInference()
        answers.append([pyagrum.Tensor(engine.posterior(node)) for node in range(network.size())])
    print((time.perf_counter() - start) / len(cases))
    for posteriors in answers:
        print(*(probability for posterior in posteriors for probability in posterior.tolist()))


if __name__ == "__main__":
    main()
