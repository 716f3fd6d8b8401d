# The run that made models/stones.safetensors.
game: stones
minutes: 100
threads: 1
net: mlp:512-128+pairs128
selfplay:
  games: 1024
  simulations: 32
  root_moves: 8
learner:
  batch_size: 2048
  learning_rate: 0.0025
  weight_decay: 0.03
rating:
  games: 0
baseline:
  games: 0
