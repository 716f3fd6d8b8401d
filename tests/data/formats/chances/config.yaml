format_version: 1
game: centre
game_fingerprint: d2e81dc36a7c5c35
game_edition: f5bd40325ddf323a-ae93ede1-aa99ac69-85dc1735-3b4727bc
net: mlp:8
seed: 1
minutes: 1
iterations: 2
threads: 1
selfplay:
  games: 4
  simulations: 8
  root_moves: 4
  opening_moves: 2
  setup_share: 0
  draw_margin: 1
  value_lambda: 0.9
  prior_temperature: 1.2
  value_range: 0.1
  cache_mb: 64
learner:
  batch_size: 16
  learning_rate: 0.003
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
