# The run that made models/backgammon.safetensors.
game: backgammon
net: mlp:256-64
minutes: 110
threads: 2
selfplay:
  games: 128
  opening_moves: 4
  value_lambda: 0.85
  value_range: 0.02
learner:
  batch_size: 512
  weight_decay: 0.02
rating:
  games: 0
baseline:
  games: 0
