# The run that made models/connect-four.safetensors.
game: connect-four
iterations: 1000
threads: 2
net: mlp:768-192-64+lines256
selfplay:
  games: 2048
  simulations: 48
  root_moves: 4
  opening_moves: 14
  value_lambda: 0.85
  prior_temperature: 1.2
  value_range: 0.1
learner:
  batch_size: 2048
  learning_rate: 0.0025
  weight_decay: 0.02
  window: 1500000
rating:
  games: 0
baseline:
  games: 0
