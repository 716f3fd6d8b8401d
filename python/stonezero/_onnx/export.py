import os
import sys
from importlib import import_module, util
from typing import Any

from stonezero import _core
from stonezero._onnx.graph import Graph

OPSET = 13  # old enough for any runtime in use
IR_VERSION = 7
LARGEST_SCORE_OUTPUT = 20  # as in nn/value_head.h


def _outcomes(graph: Graph, summary: str, model: _core.Model) -> dict[str, int]:
    """Adds the outputs that follow the logits, and gives their widths."""
    game = model.game
    if game.seats == 1:
        output = graph.dense("value", summary, head=True)
        output = graph.node("Min", output, graph.floats([LARGEST_SCORE_OUTPUT]))
        output = graph.node("Max", output, graph.floats([-LARGEST_SCORE_OUTPUT]))
        graph.node(
            "Mul", graph.node("Sinh", output), graph.floats([game.payoff_unit]), name="payoff"
        )
        return {"payoff": 1}
    if game.seats > 2:
        graph.node("Softmax", graph.dense("value", summary, head=True), axis=1, name="shares")
        return {"shares": game.seats}
    heads = {"chances": "value"}
    if not model.value_is_chances():
        heads = {name: name for name in ("chances", "value") if f"{name}.bias" in graph.tensors}
    for output, head in heads.items():
        graph.node("Softmax", graph.dense(head, summary, head=True), axis=1, name=output)
    return dict.fromkeys(heads, 3)


def encode(model: _core.Model) -> bytes:
    from onnx import TensorProto, helper, numpy_helper

    family, sizes = model.metadata()["net"].split(":")
    graph = Graph(model.tensors())
    summary = import_module(f"{__package__}.{family}").build(graph, sizes, model)
    outputs = {"logits": model.game.actions} | _outcomes(graph, summary, model)

    def rows(name: str, width: int) -> Any:
        return helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", width])

    game = model.game
    whole = helper.make_graph(
        graph.nodes,
        game.name,
        [rows("features", game.features)],
        [rows(name, width) for name, width in outputs.items()],
        [numpy_helper.from_array(values, name) for name, values in graph.constants.items()],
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
