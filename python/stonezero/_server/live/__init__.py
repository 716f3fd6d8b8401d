"""Games in progress: their rooms and clocks, and the messages that start and change them."""
