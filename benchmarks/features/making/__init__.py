"""What one try uses up. Each function takes that try's `Things`, and is run untimed."""
