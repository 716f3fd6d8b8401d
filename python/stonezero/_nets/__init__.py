"""Each family's arithmetic, written once for ONNX and for torch. docs/formats.md specifies it.

A family is a module of its name, with three functions:

- `tables(model)` gives the arrays that follow from the game's board, by name.
- `bare_layers(sizes)` names the layers that have no tensors of their own.
- `run(ops, sizes, features)` gives the logits, and the vector that the other heads read.
"""
