"""`export --format web`: a folder that plays a model on any static host."""
