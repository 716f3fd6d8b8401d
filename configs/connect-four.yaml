# The default run for Connect Four. docs/configuration.md lists every key.
game: connect-four
minutes: 5
net: mlp:256-64
selfplay:
  games: 2048
  simulations: 64
  root_moves: 7
learner:
  learning_rate: 0.004
  window: 400000
