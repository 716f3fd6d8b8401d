"""A model as an ONNX graph, which `_nets` describes."""
