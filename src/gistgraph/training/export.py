"""From a PyTorch network to ONNX, and from that one file of weights back."""

import logging
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from gistgraph.errors import ModelError
from gistgraph.graph import table_of
from gistgraph.runtime.folder import ModelFolder
from gistgraph.training.optimizer import BACKBONE


class _Positional(nn.Module):
    """The exporter names inputs and outputs by position."""

    def __init__(self, network: nn.Module, inputs: Sequence[str], outputs: Sequence[str]) -> None:
        super().__init__()
        self.network, self.inputs, self.outputs = network, inputs, outputs

    def forward(self, columns: list[Tensor]) -> list[Tensor]:
        results = self.network(dict(zip(self.inputs, columns, strict=True)))
        return [results[name] for name in self.outputs]


def export(
    network: nn.Module,
    example: Mapping[str, Tensor],
    outputs: Sequence[str],
    free: Mapping[str, Sequence[int]] | None = None,
) -> bytes:
    """Export a network that maps a dict of columns to a dict of results.

    Each table of `example` may have any number of rows afterwards, except one with a single row
    in it, which keeps that one. Columns that the network does not read are dropped. `free`
    names further axes of a column that may have any size.
    """
    rows = [
        dict.fromkeys([0, *(free or {}).get(name, ())], torch.export.Dim.DYNAMIC)
        if len(column) > 1
        else None
        for name, column in example.items()
    ]
    for library in ("torch.onnx", "onnx_ir", "onnxscript"):
        logging.getLogger(library).setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            _Positional(network, list(example), outputs).eval(),
            ([column.clone() for column in example.values()],),
            input_names=list(example),
            output_names=outputs,
            dynamic_shapes=(rows,),
            optimize=False,
            verbose=False,
        )
    assert program is not None
    # While weights are inputs, the optimizer leaves them as they are, under their own names.
    inputs, weights = program.model.graph.inputs, program.model.graph.initializers
    inputs.extend(weight for name, weight in weights.items() if name.startswith("network."))
    program.optimize()
    del inputs[len(example) :]
    model = program.model_proto
    graph = model.graph
    used = {name for node in graph.node for name in node.input}
    for column in list(graph.input):
        if column.name not in used:
            graph.input.remove(column)
        elif (first := column.type.tensor_type.shape.dim[0]).dim_param:
            first.dim_param = table_of(column.name)
    # The exporter's notes hold stack traces, with the paths of the machine that trained.
    del graph.value_info[:]
    parts: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.initializer]
    for part in parts:
        del part.metadata_props[:]
    return model.SerializeToString()


def with_weights(exported: bytes, network: nn.Module) -> bytes:
    """An export of a network of the same form, with this one's weights. It spares a slow trace."""
    model, own = onnx.load_from_string(exported), network.state_dict(prefix="network.")
    for weight in model.graph.initializer:
        if weight.name in own:
            kind = onnx.helper.tensor_dtype_to_np_dtype(weight.data_type)
            values = own[weight.name].numpy().astype(kind)
            weight.CopyFrom(onnx.numpy_helper.from_array(values, weight.name))
    return model.SerializeToString()


def same_form(start: ModelFolder | None, recipe: Any) -> ModelFolder | None:
    """The model that a run starts from, if `recipe` leaves its network as it is."""
    sections = {name: getattr(recipe, name) for name in ("network", "graph")}
    if start and all(start.settings(type(own), name) == own for name, own in sections.items()):
        return start
    return None


def import_weights(network: nn.Module, exported: bytes) -> None:
    """Set a network's weights to those in its export."""
    weights = {
        weight.name.removeprefix("network."): torch.tensor(onnx.numpy_helper.to_array(weight))
        for weight in onnx.load_from_string(exported).graph.initializer
    }
    # A backbone has weights that are tied to others, or that this network never uses.
    own = network.state_dict().items()
    wanted = {name: weight for name, weight in own if name in weights or BACKBONE not in name}
    for name, weight in wanted.items():
        if name not in weights or weights[name].shape != weight.shape:
            raise ModelError(
                f"the model has no weight {name} of shape {list(weight.shape)}; "
                "fine-tuning cannot change the shape of the network"
            )
    network.load_state_dict({name: weights[name] for name in wanted}, strict=False)
