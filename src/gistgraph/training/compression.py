"""An exported network made smaller and faster, with its weights still readable by name."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

# Seven bits keep 8-bit products from overflowing on processors without VNNI.
_LARGEST = 63.0
_SMALLEST_MATRIX = 4096  # Under this many weights, rounding the input costs more than it saves.


def compress(exported: bytes, *, integers: bool) -> bytes:
    """Store the weights as 16-bit floats, which ONNX Runtime widens when it loads them.

    With `integers`, linear layers multiply in 8 bits, by weights that are also rounded on loading.
    Their inputs' scale is found anew in each call, so such a network takes one example a call.
    """
    model = onnx.load_from_string(exported)
    graph = model.graph
    nodes = []
    sizes = {}
    for weight in graph.initializer:
        if weight.name.startswith("network.") and weight.data_type == TensorProto.FLOAT:
            values = numpy_helper.to_array(weight)
            weight.CopyFrom(numpy_helper.from_array(values.astype(np.float16), weight.name))
            wide = f"{weight.name}.wide"
            nodes.append(helper.make_node("Cast", [weight.name], [wide], to=TensorProto.FLOAT))
            sizes[wide] = values.size
    for node in graph.node:
        _widen(node, sizes)
        attributes = {a.name: helper.get_attribute_value(a) for a in node.attribute}
        linear = node.op_type == "Gemm" and attributes.get("transB") == 1
        if integers and linear and sizes.get(node.input[1], 0) >= _SMALLEST_MATRIX:
            nodes += _integer_product(node)
        else:
            nodes.append(node)
    compressed = helper.make_graph(nodes, graph.name, graph.input, graph.output, graph.initializer)
    graph.CopyFrom(compressed)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    return model.SerializeToString()


def _widen(node: onnx.NodeProto, sizes: dict[str, int]) -> None:
    node.input[:] = [f"{name}.wide" if f"{name}.wide" in sizes else name for name in node.input]
    for attribute in node.attribute:
        for inner in attribute.g.node:
            _widen(inner, sizes)


def _integer_product(node: onnx.NodeProto) -> list[onnx.NodeProto]:
    """x Wᵀ + b, with one scale for each row of W."""
    inputs, weight, *bias = node.input
    nodes: list[onnx.NodeProto] = []

    def add(operation: str, *operands: str, **attributes: object) -> str:
        result = f"{node.output[0]}.{len(nodes)}"
        nodes.append(helper.make_node(operation, operands, [result], **attributes))  # type: ignore[arg-type]
        return result

    columns = add("Transpose", weight)
    largest = add("ReduceMax", add("Abs", columns), add("Constant", value_ints=[0]), keepdims=0)
    largest = add("Max", largest, add("Constant", value_float=1e-8))
    scale = add("Div", largest, add("Constant", value_float=_LARGEST))
    rounded = add("Cast", add("Round", add("Div", columns, scale)), to=TensorProto.INT8)
    operands = [inputs, rounded, scale, "", *bias]
    return [
        *nodes,
        helper.make_node("DynamicQuantizeMatMul", operands, node.output, domain="com.microsoft"),
    ]
