"""A model as an ONNX graph, built from its tensors. docs/formats.md gives the arithmetic.

Each family has a module of its name. Its `build` takes the sizes from a model's `net` text, adds
the trunk and the logits to the graph, and returns the value head's input.
"""
