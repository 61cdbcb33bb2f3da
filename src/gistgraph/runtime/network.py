"""An exported network, run by ONNX Runtime."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Network:
    """Maps named arrays to named arrays, on the calling thread.

    Cores are spent across inputs, never within one: that is faster for small networks, and keeps
    the order of every sum, and so the result, the same for any number of threads.
    """

    def __init__(self, onnx: bytes) -> None:
        # gistgraph is offline. ONNX Runtime reads this when it is imported.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # It keeps a plan for every shape that it has seen.
        options.log_severity_level = 3
        self.onnx = onnx
        self._session = onnxruntime.InferenceSession(onnx, options, ["CPUExecutionProvider"])
        self._inputs = [node.name for node in self._session.get_inputs()]
        self.outputs = [node.name for node in self._session.get_outputs()]

    def __call__(self, arrays: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
        results = self._session.run(self.outputs, {name: arrays[name] for name in self._inputs})
        return dict(zip(self.outputs, results, strict=True))

    def __reduce__(self) -> tuple[type["Network"], tuple[bytes]]:
        return Network, (self.onnx,)


def sigmoid(logits: NDArray[Any] | float) -> NDArray[Any]:
    return 0.5 + 0.5 * np.tanh(logits / 2)
