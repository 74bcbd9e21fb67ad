"""Two gloo processes, which run this file, against one."""

import os
import subprocess
import sys

import numpy as np
import torch
from scipy import sparse

from tests.samples import themed_texts
from torchtext_som import SOM, TopicMap, Vectorizer
from torchtext_som.matrix import sharding
from torchtext_som.pipeline.keywords import NodeWords
from torchtext_som.terms import Counts, Words

TEXTS = [f"{text} only{'ab'[i % 2]}" for i, text in enumerate(themed_texts(200)[0])]
EVERYONE = np.arange(len(TEXTS))


def described(positions, refine):
    own, vectorizer = Words()([TEXTS[i] for i in positions]), Vectorizer()
    terms, columns = sharding.merged_vocabulary(own.terms, np.arange(len(own.terms)))
    parts = own.matrix.data, columns[own.matrix.indices], own.matrix.indptr
    words = Counts(sparse.csr_matrix(parts, (len(own), len(terms))), terms)
    inputs = vectorizer.fit_transform(words), vectorizer.select(words)
    model = TopicMap(SOM(4, 4, epochs=5), topics=4, refine=refine).fit(inputs[0], counts=inputs[1])
    nodes, topics = model.match(*inputs).nodes.numpy(), model.node_topics.numpy()
    found = NodeWords.of(words, nodes, len(topics))
    best = found.representatives(words, nodes, topics)
    return nodes, (topics.tolist(), found.keywords(), best)


def compare(rank, store):
    torch.distributed.init_process_group("gloo", f"file://{store}", rank=rank, world_size=2)
    own = EVERYONE[rank::2]  # dealt out in turn, so that the vocabularies differ
    for refine in (True, False):
        nodes, description = described(EVERYONE, refine)
        with sharding.sharded():
            own_nodes, shared_description = described(own, refine)
        assert own_nodes.tolist() == nodes[own].tolist()
        assert shared_description == description
    torch.distributed.destroy_process_group()


def test_two_processes_give_the_result_of_one(tmp_path, pytestconfig):
    command = [sys.executable, "-m", "tests.models.topics.test_sharded", tmp_path / "store"]
    options = {"cwd": pytestconfig.rootpath, "env": os.environ | {"OMP_NUM_THREADS": "1"}}
    processes = [subprocess.Popen([*command, rank], **options) for rank in "01"]
    try:
        assert [process.wait(120) for process in processes] == [0, 0]
    finally:
        for process in processes:
            process.kill()


if __name__ == "__main__":
    compare(int(sys.argv[2]), sys.argv[1])
