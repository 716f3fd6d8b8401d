format_version: 1
game: connect-four
net: mlp:8
seed: 1
minutes: 3
iterations: 4
threads: 1
selfplay:
  games: 2
  simulations: 4
  root_moves: 4
  opening_moves: 10
  setup_share: 0
  draw_margin: 0
  value_lambda: 0.9
  prior_temperature: 1
  value_range: 1e-08
  cache_mb: 1
learner:
  batch_size: 16
  learning_rate: 0.004
  weight_decay: 0.05
  value_weight: 1
  reuse: 2
  window: 40
cluster:
  staleness: 1
rating:
  games: 0
baseline:
  games: 0
  movetime: 10
