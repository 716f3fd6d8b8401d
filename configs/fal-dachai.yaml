# The default run for Fal Dachai. docs/configuration.md lists every key.
game: fal-dachai
minutes: 5
sized_for_cores: 4
selfplay:
  games: 512
  simulations: 48
  root_moves: 16
  # Careful games from the start are drawn, and teach little. So games begin from a random set-up,
  # and in training a draw is scored by who is ahead.
  setup_share: 1
  draw_margin: 1
  # Most moves are about equal, and the policy must stay wide enough to see the tactical ones.
  prior_temperature: 1.2
  value_range: 0.1
learner:
  learning_rate: 0.004
