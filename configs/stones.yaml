# The default run for Stones!. docs/configuration.md lists every key.
game: stones
minutes: 5
net: mlp:256-64
selfplay:
  games: 1024
  simulations: 32
  root_moves: 8
learner:
  learning_rate: 0.004
  window: 150000
