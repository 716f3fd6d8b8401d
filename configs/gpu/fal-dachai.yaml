# The default run for Fal Dachai, for a GPU that learns while the cores play: see docs/scaling.md.
game: fal-dachai
minutes: 60
sized_for_cores: 4
selfplay:
  games: 512
  simulations: 48
  root_moves: 16
  setup_share: 1
  draw_margin: 1
  prior_temperature: 1.2
  value_range: 0.1
learner:
  learning_rate: 0.004
  reuse: 3
