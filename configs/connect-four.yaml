# The default run for Connect Four. docs/configuration.md lists every key.
game: connect-four
minutes: 3
sized_for_cores: 4
selfplay:
  games: 768
  simulations: 32
  root_moves: 4
learner:
  batch_size: 512
  learning_rate: 0.004
  reuse: 3
