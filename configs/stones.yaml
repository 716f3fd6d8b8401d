game: stones
