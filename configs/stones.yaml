# The default run for Stones!. docs/configuration.md lists every key.
game: stones
minutes: 5
sized_for_cores: 4
selfplay:
  games: 512
  simulations: 32
  root_moves: 8
learner:
  batch_size: 512
  learning_rate: 0.003
  reuse: 3
