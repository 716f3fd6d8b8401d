# Stones! on one large GPU. These sizes are estimates, not tuned: see docs/scaling.md.
game: stones
minutes: 30
net: resnet:6x64
selfplay:
  games: 16384
  simulations: 32
  root_moves: 8
  cache_mb: 2048
learner:
  batch_size: 2048
  learning_rate: 0.002
  window: 3000000
