format_version: 1
game: tiny
game_fingerprint: bb8ecb6fdd5b814c
net: mlp:8-8+pairs+lines
seed: 1
minutes: 1
iterations: 2
threads: 1
selfplay:
  games: 8
  simulations: 4
  root_moves: 4
  opening_moves: 2
  setup_share: 0
  draw_margin: 0
  value_lambda: 0.9
  prior_temperature: 1
  value_range: 1e-08
  cache_mb: 64
learner:
  batch_size: 8
  learning_rate: 0.05
  weight_decay: 0.05
  value_weight: 1
  reuse: 4
  window: 0
cluster:
  staleness: 1
rating:
  games: 0
baseline:
  games: 0
  movetime: 10
