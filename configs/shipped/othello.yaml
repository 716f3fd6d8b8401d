# The run that made models/othello.safetensors. The default net would be just over 3 MB.
game: othello
iterations: 480
threads: 2
net: mlp:192-64+lines64
rating:
  games: 0
baseline:
  games: 0
