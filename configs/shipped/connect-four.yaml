# The run that made models/connect-four.safetensors.
game: connect-four
minutes: 64
threads: 1
net: mlp:512-128-64
selfplay:
  games: 2048
  simulations: 48
  root_moves: 4
  opening_moves: 12
  prior_temperature: 1.2
  value_range: 0.1
learner:
  learning_rate: 0.003
  window: 800000
rating:
  games: 0
baseline:
  games: 0
