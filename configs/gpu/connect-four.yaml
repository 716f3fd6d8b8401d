# Connect Four with a residual net, which plays and learns on one large GPU: see docs/scaling.md.
game: connect-four
minutes: 1
net: resnet:4x64
selfplay:
  games: 8192
  simulations: 16
  root_moves: 4
  cache_mb: 512
learner:
  batch_size: 1024
  learning_rate: 0.004
