format_version: 1
game: stones
net: mlp:8
seed: 1
minutes: 5
iterations: 2
threads: 0
selfplay:
  games: 2
  simulations: 32
  root_moves: 8
  opening_moves: 10
  setup_share: 0
  draw_margin: 0
  value_lambda: 0.9
  cache_mb: 64
learner:
  batch_size: 1024
  learning_rate: 0.004
  weight_decay: 0.05
  value_weight: 1
  reuse: 2
  window: 400000
rating:
  games: 4
baseline:
  games: 0
  movetime: 10
rules:
  end: on-turn
