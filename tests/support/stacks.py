"""The two ways to run a desk. Each instance has storage that no other desk shares."""

import os
import sqlite3
import uuid
from contextlib import closing
from urllib.parse import urlsplit

import psycopg
import redis


def available():
    """The last is the one that the tests use."""
    has_servers = os.environ.get("TEST_DATABASE_URL") and os.environ.get("TEST_REDIS_URL")
    return [SQLite, PostgreSQL] if has_servers else [SQLite]


class Stack:
    def query(self, sql):
        with self.connected() as connection:
            return connection.execute(sql).fetchall()


class SQLite(Stack):
    name = "SQLite"
    has_own_worker = False

    def __init__(self, folder, like=None):
        self.variables = {}
        self._file = folder / "data" / "desk.sqlite3"
        if like:
            self._file.parent.mkdir(mode=0o700)
            like.query(f"VACUUM INTO '{self._file}'")

    def connected(self):
        return closing(sqlite3.connect(self._file, timeout=30))

    def lose_messages(self):
        """The broker's memory went with its process."""

    def close(self):
        """Its file goes with the folder."""


class PostgreSQL(Stack):
    """A new database. The desk names its Redis keys after that, so they are its own too."""

    name = "PostgreSQL and Redis"
    has_own_worker = True

    def __init__(self, folder, like=None):
        self._server, self._redis = os.environ["TEST_DATABASE_URL"], os.environ["TEST_REDIS_URL"]
        self._database = f"countersign_{uuid.uuid4().hex}"
        template = like._database if like else "DEFAULT"
        self._administer(f"CREATE DATABASE {self._database} TEMPLATE {template}")
        url = urlsplit(self._server)._replace(path=f"/{self._database}").geturl()
        self.variables = {"DATABASE_URL": url, "REDIS_URL": self._redis}

    def connected(self):
        return psycopg.connect(self.variables["DATABASE_URL"], autocommit=True)

    def lose_messages(self):
        with redis.Redis.from_url(self._redis) as broker:
            for key in broker.scan_iter(f"*{self._database}*"):
                broker.delete(key)

    def close(self):
        self._administer(f"DROP DATABASE {self._database} WITH (FORCE)")
        self.lose_messages()

    def _administer(self, sql):
        with psycopg.connect(self._server, autocommit=True) as connection:
            connection.execute(sql)
