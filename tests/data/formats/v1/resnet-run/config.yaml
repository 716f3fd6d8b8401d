format_version: 1
game: connect-four
net: resnet:1x16
seed: 1
minutes: 5
iterations: 2
threads: 0
selfplay:
  games: 2
  simulations: 8
  root_moves: 7
  opening_moves: 10
  setup_share: 0
  draw_margin: 0
  value_lambda: 0.9
  cache_mb: 64
learner:
  batch_size: 16
  learning_rate: 0.5
  weight_decay: 0.05
  value_weight: 1
  reuse: 2
  window: 400000
rating:
  games: 0
baseline:
  games: 0
  movetime: 10
