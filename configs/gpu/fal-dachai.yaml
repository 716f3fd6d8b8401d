# Fal Dachai on one large GPU. These sizes are estimates, not tuned: see docs/scaling.md.
game: fal-dachai
minutes: 60
net: resnet:6x64
selfplay:
  # An iteration waits for its longest game, so it needs many to keep the batches large.
  games: 32768
  simulations: 48
  root_moves: 16
  setup_share: 0.98
  draw_margin: 1
  prior_temperature: 1.2
  value_range: 0.1
  cache_mb: 2048
learner:
  batch_size: 2048
  learning_rate: 0.002
  window: 6000000
