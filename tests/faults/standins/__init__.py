"""A model, a shop and a mail server that misbehave, and keep their own records."""
