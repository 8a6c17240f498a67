from typing import Any

from agent.backups import moving
from infrastructure.commands import DeskCommand


class Command(DeskCommand):
    help = "Move a stopped desk's SQLite database into the empty one that DATABASE_URL names."
    migrates = False

    def handle(self, **options: Any) -> None:
        rows, old = moving.move()
        self.say(f"{rows:,} rows were moved. From now on, always start with DATABASE_URL.")
        self.say(f"Delete {old} once you are content: erasures do not reach it.")
