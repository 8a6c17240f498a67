"""A database backend: Django's for SQLite, with a pool."""
