# The run that made models/stones.safetensors.
game: stones
minutes: 61
threads: 1
net: mlp:512-128
selfplay:
  games: 1024
  simulations: 32
  root_moves: 8
learner:
  learning_rate: 0.003
  window: 400000
rating:
  games: 0
baseline:
  games: 0
