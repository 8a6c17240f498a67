"""What the desk decides, and what that costs in tokens, rather than how fast it is."""
