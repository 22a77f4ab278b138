"""Times other clustering programs for bench/speed.

Usage: peers.py EDGES VERTICES THREADS WEIGHTED

Loads the graph and prints the peers' names, tab-separated. Then, for each name
read from standard input, it runs that peer once and prints its seconds and
its number of clusters. Only the clustering is timed.
"""

import sys
import time
from collections.abc import Callable

import igraph
import networkit
import numpy as np


def load_peers(path: str, vertices: int, weighted: bool) -> dict[str, Callable[[], Callable[[], int]]]:
    """Returns each peer's run, which returns a way to count its clusters."""
    table = np.loadtxt(path, ndmin=2)
    sources, targets = table[:, 0].astype(np.uint64), table[:, 1].astype(np.uint64)
    weights = np.ascontiguousarray(table[:, 2])

    for_igraph = igraph.Graph(n=vertices, edges=table[:, :2].astype(np.int64))
    if weighted:
        for_igraph.es["weight"] = weights.tolist()
    for_networkit = networkit.Graph(vertices, weighted=weighted)
    for_networkit.addEdges((weights, (sources, targets)))

    def leiden() -> Callable[[], int]:
        found = for_igraph.community_leiden("modularity", weights="weight" if weighted else None, n_iterations=2)
        return lambda: len(found)

    def plm() -> Callable[[], int]:
        algorithm = networkit.community.PLM(for_networkit)
        algorithm.run()
        return lambda: int(algorithm.getPartition().numberOfSubsets())

    return {
        f"igraph {igraph.__version__} Leiden": leiden,
        f"NetworKit {networkit.__version__} PLM": plm,
    }


def main() -> None:
    path, vertices, threads, weighted = sys.argv[1:]
    networkit.setNumberOfThreads(int(threads))
    peers = load_peers(path, int(vertices), weighted == "true")
    print("\t".join(peers), flush=True)
    for line in sys.stdin:
        run = peers[line.rstrip("\n")]
        start = time.perf_counter()
        count_clusters = run()
        seconds = time.perf_counter() - start
        print(seconds, count_clusters(), flush=True)


if __name__ == "__main__":
    main()
