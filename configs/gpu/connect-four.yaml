# Connect Four on one large GPU. These sizes are estimates, not tuned: see docs/scaling.md.
game: connect-four
minutes: 1
net: resnet:6x64
selfplay:
  games: 8192
  simulations: 24
  root_moves: 4
  cache_mb: 512
learner:
  batch_size: 2048
  learning_rate: 0.002
  window: 800000
