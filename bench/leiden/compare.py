"""Sets penumbra's accuracy beside igraph's Leiden.

Usage: compare.py PENUMBRA [FOLDER...]

Without folders it generates graphs whose structure lies in the weights or in a
geometry. Otherwise each folder holds edges.tsv, maybe gzipped, and truth.tsv. It
prints the AMI of each program, as a mean over three seeds, in a Markdown table. It
fails if the generated graphs are under their floor, or too many others trail Leiden.
"""

import gzip
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import igraph
import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_mutual_info_score, pairwise_distances
from sklearn.neighbors import kneighbors_graph
from sklearn.preprocessing import normalize

SEEDS = range(3)
GENERATED_FLOOR = 0.92
FAR_BEHIND, MOST_FAR_BEHIND = 0.06, 2
RANDOM = np.random.default_rng(2)
Matrix: TypeAlias = NDArray[np.float64]


@dataclass
class Case:
    name: str
    edges: list[tuple[str, str, float]]
    truth: dict[str, str]


def from_matrix(name: str, weights: Matrix, groups: NDArray[np.int64]) -> Case:
    sources, targets = np.nonzero(np.triu(weights, 1))
    edges = [(str(u), str(v), float(weights[u, v])) for u, v in zip(sources, targets, strict=True)]
    return Case(name, edges, {str(v): str(group) for v, group in enumerate(groups)})


def blobs(n: int, dimensions: int, groups: int, spread: float) -> tuple[Matrix, NDArray[np.int64]]:
    points, labels = make_blobs(n, dimensions, centers=groups, cluster_std=spread, random_state=RANDOM.integers(1000))
    return pairwise_distances(points), labels


def nearest_neighbours(n: int, dimensions: int, groups: int, spread: float, k: int) -> Case:
    distances, labels = blobs(n, dimensions, groups, spread)
    near = kneighbors_graph(distances, k, metric="precomputed").toarray() > 0
    weights = np.exp(-((distances / np.median(distances[near])) ** 2) / 2) * (near | near.T)
    return from_matrix(f"{k} nearest, {n} points in {groups} {dimensions}-d blobs", weights, labels)


def gaussian(n: int, dimensions: int, groups: int, spread: float, width: float, cutoff: float) -> Case:
    distances, labels = blobs(n, dimensions, groups, spread)
    weights = np.exp(-((distances / width) ** 2) / 2)
    name = f"Gaussian of width {width} over {cutoff}, {n} points in {groups} {dimensions}-d blobs"
    return from_matrix(name, weights * (weights > cutoff), labels)


def cosine(n: int, topics: int, topical: float, kept: float) -> Case:
    """Documents of about 80 words, a share of them from their topic, under tf-idf."""
    vocabulary = 2000
    common = normalize([1 / np.arange(1, vocabulary + 1)], "l1")[0]
    own, labels = RANDOM.dirichlet(np.full(vocabulary, 0.1), topics), RANDOM.integers(topics, size=n)
    lengths = RANDOM.lognormal(4.3, 0.5, n).astype(int) + 5
    counts = RANDOM.multinomial(lengths, topical * own[labels] + (1 - topical) * common)
    documents = normalize(counts * np.log((n + 1) / (1 + (counts > 0).sum(0))))
    weights = documents @ documents.T
    name = f"cosine, top {kept:.0%}, {n} documents on {topics} topics"
    return from_matrix(name, weights * (weights > np.quantile(weights, 1 - kept)), labels)


def planted(n: int, groups: int, density: float, denser: float, heavier: float) -> Case:
    labels = np.arange(n) % groups
    same = labels[:, None] == labels
    present = RANDOM.random((n, n)) < density * np.where(same, denser, 1)
    weights = present * np.where(same, heavier, 1) * RANDOM.lognormal(0, 0.5, (n, n))
    name = f"random at {density}, {n} vertices in {groups} groups {denser}x as dense, {heavier}x as heavy"
    return from_matrix(name, weights, labels)


def generated() -> Iterator[Case]:
    for near in [(300, 2, 3, 1, 10), (1500, 2, 3, 1, 10), (4000, 2, 8, 1, 15), (2000, 3, 10, 1.5, 10)]:
        yield nearest_neighbours(*near)
    for near in [(1000, 5, 4, 2.5, 5), (4000, 10, 8, 4, 15), (3000, 30, 6, 8, 20)]:
        yield nearest_neighbours(*near)
    for kernel in [(300, 2, 3, 1, 1, 0), (600, 2, 4, 1.5, 5, 0), (1500, 2, 5, 1, 0.5, 0.05), (1000, 2, 6, 1, 2, 0.1)]:
        yield gaussian(*kernel)
    for kernel in [(500, 10, 5, 5, 15, 0), (1000, 10, 8, 4, 10, 0.2), (800, 5, 4, 2.5, 3, 0.1)]:
        yield gaussian(*kernel)
    for text in [(400, 2, 0.2, 0.5), (600, 3, 0.2, 0.1), (1000, 5, 0.3, 0.2), (2000, 10, 0.35, 0.05)]:
        yield cosine(*text)
    for only_weights in [(200, 4, 1, 1, 2), (400, 4, 0.2, 1, 10), (1000, 10, 0.1, 1, 10), (4000, 5, 0.006, 1, 10)]:
        yield planted(*only_weights)
    for denser, heavier in [(1.5, 3), (2, 2), (3, 1.5), (4, 1), (6, 1)]:
        yield planted(1000, 5, 0.04, denser, heavier)
    for denser, heavier in [(4, 4), (6, 2), (8, 2), (12, 1)]:
        yield planted(1000, 10, 0.01, denser, heavier)


def from_folder(folder: Path) -> Case:
    path = next(folder.glob("edges.tsv*"))
    text = gzip.decompress(path.read_bytes()).decode() if path.suffix == ".gz" else path.read_text()
    rows = [line.split("\t") for line in text.splitlines()]
    labels = [line.split("\t") for line in (folder / "truth.tsv").read_text().splitlines()[1:]]
    return Case(folder.name, [(u, v, float(w)) for u, v, w in rows], {vertex: label for vertex, label in labels})


def score(case: Case, found: dict[str, str]) -> float:
    vertices = [v for v in found if v in case.truth]
    return float(adjusted_mutual_info_score([case.truth[v] for v in vertices], [found[v] for v in vertices]))


def run_ours(penumbra: str, case: Case, seed: int) -> tuple[float, bool]:
    with tempfile.TemporaryDirectory() as folder:
        summary = Path(folder, "summary.json")
        command = [penumbra, "cluster", "-", "--quiet", "--seed", str(seed), "--summary", str(summary)]
        edges = "".join(f"{u}\t{v}\t{w}\n" for u, v, w in case.edges)
        table = subprocess.run(command, input=edges, stdout=subprocess.PIPE, text=True, check=True).stdout
        significant = bool(json.loads(summary.read_text())["significant"])
    # A vertex's first row is its strongest cluster.
    rows = [line.split("\t") for line in reversed(table.splitlines()[1:])]
    return score(case, {row[0]: row[1] or f"alone {row[0]}" for row in rows}), significant


def run_leiden(case: Case, seed: int) -> float:
    random.seed(seed)
    graph = igraph.Graph.TupleList(case.edges, weights=True)
    found = graph.community_leiden("modularity", weights="weight", n_iterations=2)
    return score(case, dict(zip(graph.vs["name"], map(str, found.membership), strict=True)))


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    penumbra, folders = sys.argv[1], sys.argv[2:]
    print("| graph | penumbra | Leiden | lead | significant |\n|---|--:|--:|--:|---|")
    scores = []
    for case in (from_folder(Path(folder)) for folder in folders) if folders else generated():
        runs = [run_ours(penumbra, case, seed) for seed in SEEDS]
        ours, leiden = np.mean([ami for ami, _ in runs]), np.mean([run_leiden(case, seed) for seed in SEEDS])
        verdict = "yes" if all(significant for _, significant in runs) else "no"
        print(f"| {case.name} | {ours:.3f} | {leiden:.3f} | {ours - leiden:+.3f} | {verdict} |", flush=True)
        scores.append((ours, leiden))
    ours, leiden = np.mean(scores, axis=0)
    print(f"| **mean** | **{ours:.3f}** | **{leiden:.3f}** | {ours - leiden:+.3f} | |")
    if not folders and ours < GENERATED_FLOOR:
        sys.exit(f"the mean is under the floor of {GENERATED_FLOOR}")
    behind = sum(theirs - own > FAR_BEHIND for own, theirs in scores)
    if folders and behind > MOST_FAR_BEHIND:
        sys.exit(f"{behind} graphs are more than {FAR_BEHIND} behind Leiden")


if __name__ == "__main__":
    main()
