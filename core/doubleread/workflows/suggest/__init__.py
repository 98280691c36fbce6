"""What the models have to say: suggested sides and likely errors."""
