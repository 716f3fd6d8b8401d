"""``stonezero balance``: trains a bot for each variant of a game, and has it play itself."""
