"""Times every case on one desk. The desk's modules can be imported only once it is open."""

from typing import NamedTuple

from benchmarks.inprocess import open_desk
from tests.support.model import ScriptedModel


class Figures(NamedTuple):
    ms: float
    queries: int
    kilobytes: int


def measure_a_desk(words, is_large):
    """The figures, and the names of what has none."""
    scene = open_scene()
    from benchmarks.features import left_out
    from benchmarks.features.case import NotTimed

    if is_large:
        scene.grow()
    found = {}
    for case in cases(scene):
        if not words or any(word in case.name for word in words):
            try:
                found[case.interface, case.name, case.url_name] = case.measure(scene.desk)
            except NotTimed:
                pass
            except Exception as error:  # Not every error can be sent to the parent process.
                raise RuntimeError(f"{case.interface}: {case.name} failed.") from error
    return found, left_out.names(scene, found)


def open_scene():
    desk, model = open_desk(), ScriptedModel()
    from django.conf import settings

    from benchmarks.features.desks import Scene

    settings.ALLOWED_HOSTS.append("testserver")
    settings.MODEL, settings.MODEL_BASE_URL = "scripted", model.url
    return Scene(desk, model)


def cases(scene):
    """The settings come last, since they change how the desk does the rest."""
    from benchmarks.features import assisting, calling, changing, commanding, reading

    yield from reading.cases(scene)
    yield from assisting.cases(scene)
    yield from calling.cases(scene)
    yield from changing.cases(scene, "api", "inquiries", "cards", "records")
    yield from commanding.cases(scene)
    yield from changing.cases(scene, "assistant", "settings")
