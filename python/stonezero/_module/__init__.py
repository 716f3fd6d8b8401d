"""A user's torch module as the net of a run. The modules here load torch, except for `link`.

The loop is the trainer's. It asks this process to evaluate positions and to take steps, so the
module stays where it is. train/module/ is the other side.
"""
