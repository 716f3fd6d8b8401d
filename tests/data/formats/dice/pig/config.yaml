format_version: 1
game: pig
game_fingerprint: 7b57a63ccef40059
game_edition: 2fb7c11361fc3d3e-f9726665-acf3f23e-ea907d72-5f210663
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
  value_range: 0.1
  cache_mb: 64
  positions_share: 1
learner:
  batch_size: 16
  learning_rate: 0.03
  weight_decay: 0.05
  value_weight: 4
  owner_weight: 1
  block_share: 0
  reuse: 64
  window: 0
cluster:
  staleness: 1
rating:
  games: 0
baseline:
  games: 0
  movetime: 10
rules:
  goal: 10
  players: 3
