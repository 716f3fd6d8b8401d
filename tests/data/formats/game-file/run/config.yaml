format_version: 1
game: tiny
game_fingerprint: bb8ecb6fdd5b814c
net: mlp:8
seed: 1
minutes: 1
iterations: 2
threads: 1
selfplay:
  games: 4
  simulations: 4
  root_moves: 4
  opening_moves: 2
  setup_share: 0
  draw_margin: 0
  value_lambda: 0.9
  prior_temperature: 1
  value_range: 1e-08
  cache_mb: 64
  positions_share: 0.5
  positions: start-positions.txt
learner:
  batch_size: 16
  learning_rate: 0.004
  weight_decay: 0.05
  value_weight: 1
  reuse: 2
  window: 150000
cluster:
  staleness: 1
rating:
  games: 2
baseline:
  games: 0
  movetime: 10
