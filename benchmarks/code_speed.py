"""Methods named a second, from files: gistgraph against the paper's architecture in PyTorch.

Both sides parse with the same code, search with the same beam, and run one process a core. The
paper's side is a model trained from the `sequence-gnn` recipe, in batches of 32 like lengths.
"""

import argparse
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness import header, processor, row

from gistgraph import InputError, Suggester
from gistgraph.code.model import TASK, CodeModel
from gistgraph.code.sources import batched, source_files
from gistgraph.graph import batch
from gistgraph.parallel import cores, ordered_map
from gistgraph.runtime.folder import ModelFolder
from gistgraph.runtime.writer import Writer


def in_pytorch(path):
    import torch

    from gistgraph.nn.decoders import Step
    from gistgraph.settings import from_table
    from gistgraph.training.code.task import Recipe, new_network
    from gistgraph.training.loop import tensors
    from gistgraph.training.writer import CANDIDATES, load_weights

    torch.set_num_threads(1)
    folder = ModelFolder.open(path, TASK)
    model = CodeModel.open(folder)
    network = new_network(from_table(Recipe, folder.recipe).network, model.vocabulary).eval()
    load_weights(network, folder)

    @torch.inference_mode()
    def run(module, arrays):
        return {name: result.numpy() for name, result in module(tensors(arrays)).items()}

    step = Step(network.decoder, CANDIDATES)
    model.writer = BatchedWriter(partial(run, network.reader), partial(run, step))
    return model


class BatchedWriter(Writer):
    def read(self, graphs):
        read, start = self.encoder(batch(graphs)), 0
        results = []
        for number, graph in enumerate(graphs):
            words = slice(start, start := start + len(graph["word.id"]))
            result = {name: read[name][words] for name in ("word.states", "word.keys")}
            results.append(result | {"example.past": read["example.past"][number, None]})
        return results


def name_files(suggester, sources):
    methods = []
    for source in sources:
        try:
            methods += source.parse().methods
        except InputError:
            continue
    return len(suggester.name(methods))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paper", type=Path, help="a model trained from the sequence-gnn recipe")
    parser.add_argument("sources", type=Path, nargs="+", help="folders of source code")
    args = parser.parse_args()
    bundled, paper = Suggester.load(), Suggester.load(args.paper)
    as_published, on_our_graphs = in_pytorch(args.paper), in_pytorch(args.paper)
    on_our_graphs.settings = bundled.model.settings
    systems = {
        "gistgraph": bundled,
        "The paper's architecture in PyTorch": replace(paper, model=as_published),
        "The same, reading gistgraph's shorter sequences": replace(paper, model=on_our_graphs),
    }
    print(f"{processor()}, {cores()} cores")
    header("System", "Methods", "Methods a second")
    for name, suggester in systems.items():
        started = time.perf_counter()
        batches = batched(source_files(args.sources))
        count = sum(ordered_map(partial(name_files, suggester), batches))
        row(name, f"{count:,}", f"{count / (time.perf_counter() - started):.0f}")


if __name__ == "__main__":
    main()
