"""How bots and users' functions are called, as players and as evaluators."""
