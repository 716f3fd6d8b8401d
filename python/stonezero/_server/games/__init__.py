"""The games on offer, their bots, and what the page is told of a position."""
