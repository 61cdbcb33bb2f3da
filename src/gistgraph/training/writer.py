"""From a trained sequence GNN to its two exported halves, and back."""

import torch

from gistgraph.graph import Graph
from gistgraph.nn.backbone_generator import BackboneGenerator
from gistgraph.nn.generator import Generator
from gistgraph.runtime.folder import ModelFolder
from gistgraph.runtime.network import Network
from gistgraph.runtime.writer import DECODER, ENCODER, Writer
from gistgraph.training.compression import compress
from gistgraph.training.export import export, import_weights, with_weights
from gistgraph.training.loop import tensors

CANDIDATES = 8  # For each beam's next word: enough to fill the beams after some are ruled out.


def export_generator(network: Generator | BackboneGenerator, sample: Graph) -> tuple[bytes, bytes]:
    """The encoder, for one example a call, and one step of the decoder, for a batch."""
    graph = tensors(sample)
    with torch.no_grad():
        read = network.eval().reader(graph)
    # Every free axis has a size of its own, so that the export ties none to another.
    examples, beams, steps = 3, 2, 5 if read["word.keys"].shape[1] > 1 else 1
    inputs = {
        "beam.word": torch.zeros(examples, beams, dtype=torch.int64),
        "beam.given": torch.zeros(examples, beams, dtype=torch.int64),
        "beam.past": read["example.past"].repeat(examples, beams, steps, 1),
        "beam.coverage": torch.zeros(examples, beams, len(graph["word.id"])),
        "memory.states": read["word.states"].repeat(examples, 1, 1),
        "memory.keys": read["word.keys"].repeat(examples, 1, 1),
        "memory.copies": graph["word.copy"].repeat(examples, 1),
        "step.position": torch.tensor([0]),
    }
    free = {name: [1] for name in inputs}
    free |= {"beam.coverage": [1, 2], "beam.past": [1, 2] if steps > 1 else [1]}
    step = network.step(CANDIDATES).eval()
    return export(network.reader, graph, list(read)), export(step, inputs, list(step(inputs)), free)


def shipped(
    network: Generator | BackboneGenerator, sample: Graph, like: ModelFolder | None = None
) -> tuple[Writer, dict[str, bytes]]:
    """The network as users will run it, and its files. `like` is a model of the same form."""
    if like and "next.given" in Network(like.read(DECODER)).outputs:  # Older exports lack it.
        encoder = with_weights(like.read(ENCODER), network.reader)
        decoder = with_weights(like.read(DECODER), network.step(CANDIDATES))
    else:
        encoder, decoder = export_generator(network, sample)
        if isinstance(network, Generator):  # A backbone's activations can be too wide for 8 bits.
            encoder, decoder = compress(encoder, integers=True), compress(decoder, integers=False)
    files = {ENCODER: encoder, DECODER: decoder}
    return Writer(Network(encoder), Network(decoder)), files


def load_weights(network: Generator | BackboneGenerator, folder: ModelFolder) -> None:
    import_weights(network.reader, folder.read(ENCODER))
    import_weights(network.step(CANDIDATES), folder.read(DECODER))
