import os
import sys
from importlib import util
from typing import Any

from stonezero import _core
from stonezero._nets.description import Description
from stonezero._onnx.graph import Graph, Symbol

OPSET = 13  # old enough for any runtime in use
IR_VERSION = 7


def encode(model: _core.Model) -> bytes:
    from onnx import TensorProto, helper, numpy_helper

    description = Description(model)
    graph = Graph(model.tensors(), description.tables)
    for name, value in description.outputs(graph, Symbol(graph, "features")).items():
        graph.node("Identity", value, name=name)
    nodes, constants = graph.needed_for(description.widths)

    def rows(name: str, width: int) -> Any:
        return helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", width])

    game = model.game
    whole = helper.make_graph(
        [helper.make_node(n.operator, n.inputs, [n.name], n.name, **n.attributes) for n in nodes],
        game.name,
        [rows("features", game.features)],
        [rows(name, width) for name, width in description.widths.items()],
        [numpy_helper.from_array(values, name) for name, values in constants.items()],
    )
    file = helper.make_model(
        whole,
        ir_version=IR_VERSION,
        opset_imports=[helper.make_opsetid("", OPSET)],
        producer_name="stonezero",
        producer_version=_core.__version__,
    )
    helper.set_model_props(file, model.metadata())
    return bytes(file.SerializeToString())


def command(source: str, out: str) -> None:
    if util.find_spec("onnx") is None:
        raise RuntimeError(
            "exporting to ONNX needs the extra stonezero[onnx], or: pip install onnx"
        )
    model = _core.Model.load(os.fsencode(source))
    _core.write_file(os.fsencode(out), encode(model))
    facts = model.metadata()
    sys.stdout.buffer.write(os.fsencode(f"Wrote {out}: {facts['game']}, {facts['net']}\n"))
