"""How users' functions are called, as players and as evaluators."""
