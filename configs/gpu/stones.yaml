# The default run for Stones!, for a GPU that learns while the cores play: see docs/scaling.md.
game: stones
minutes: 30
sized_for_cores: 4
selfplay:
  games: 512
  simulations: 32
  root_moves: 8
learner:
  batch_size: 512
  learning_rate: 0.004
  reuse: 4
