# The run that made models/fal-dachai.safetensors.
game: fal-dachai
minutes: 72
threads: 1
net: mlp:512-128+pairs128
selfplay:
  games: 512
  simulations: 48
  root_moves: 16
  setup_share: 0.98
  draw_margin: 1
  prior_temperature: 1.2
  value_range: 0.1
learner:
  learning_rate: 0.0025
  weight_decay: 0.03
rating:
  games: 0
baseline:
  games: 0
