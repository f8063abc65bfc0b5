"""What in the data would mislead the model."""
