format_version: 1
game: tic-tac-toe
game_fingerprint: 17737f109376a157
game_edition: 447bd8e3462f3d9d-695f10bf-aa99ac69-b5fc16e2-4378bd67
net: module
seed: 1
minutes: 1
iterations: 1
threads: 1
selfplay:
  games: 2
  simulations: 4
  root_moves: 4
  opening_moves: 2
  setup_share: 0
  draw_margin: 0
  value_lambda: 0.9
  prior_temperature: 1
  value_range: 1e-08
  cache_mb: 64
  positions_share: 1
learner:
  batch_size: 8
  learning_rate: 0.002
  weight_decay: 0.05
  value_weight: 1
  owner_weight: 1
  block_share: 0
  reuse: 4
  window: 0
cluster:
  staleness: 1
rating:
  games: 0
  every: 0
baseline:
  games: 0
  movetime: 10
keep:
  models: false
  shards: false
