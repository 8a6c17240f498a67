"""What a row of changes/ names between braces. Each try makes what it needs anew, untimed."""

import re
from contextlib import ExitStack
from string import Formatter

from benchmarks.features.making import inquiries, orders, records, settings

MAKERS = {
    name: make
    for module in (inquiries, orders, records, settings)
    for name, make in vars(module).items()
    if getattr(make, "__module__", "") == module.__name__
}


class Things(ExitStack):
    """A name is a function in making/, or else a row of the scene."""

    def __init__(self, scene):
        super().__init__()
        self.scene, self.desk, self.admin = scene, scene.desk, scene.desk.admin.user
        self._made = {"n": next(scene.numbers), "admin": self.admin, "person": scene.person.user}

    def __getitem__(self, name):
        if name not in self._made:
            if make := MAKERS.get(name):
                self._made[name] = make(self)
                self.desk.work()
            else:
                row = self.scene.rows[name]
                self._made[name] = type(row).objects.get(pk=row.pk)
        return self._made[name]

    def filled(self, value):
        """A name that stands alone gives the thing itself, which may be a list or a file."""
        match value:
            case dict():
                return {key.format_map(self): self.filled(each) for key, each in value.items()}
            case list():
                return [self.filled(each) for each in value]
            case str() if name := re.fullmatch(r"{([\w.]+)}", value):
                return Formatter().get_field(name[1], (), self)[0]
            case str():
                return value.format_map(self)
        return value
