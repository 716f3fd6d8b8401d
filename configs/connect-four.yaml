# The default run for Connect Four. docs/configuration.md lists every key.
game: connect-four
minutes: 3
net: mlp:256-64
selfplay:
  games: 1536
  simulations: 32
  root_moves: 4
learner:
  learning_rate: 0.004
  window: 200000
