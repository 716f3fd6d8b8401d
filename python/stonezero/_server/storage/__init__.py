"""The SQLite database of players, games and ratings."""
