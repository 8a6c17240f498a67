import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.custom import arguments, running, schemas
from agent.models import CustomTool
from infrastructure.refusals import Refusal
from tests.support.desk import refused

JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=5,
)


def having(part, **rest):
    return {"type": "object", "properties": {"a": part}, **rest}


@pytest.mark.parametrize(
    "part",
    [
        {"$ref": "https://schemas.example/a.json"},
        {"$ref": "#"},
        {"pattern": r"(a)\1"},
        {"patternProperties": {"(a+)+$": {}}},
        {"type": "text"},
    ],
)
def test_a_schema_that_points_away_or_could_run_on_is_refused(part):
    with refused("invalid_schema"):
        schemas.usable(having(part))


def test_a_runaway_pattern_finishes_even_behind_a_reference_and_another_dialect():
    part = {"$schema": "http://json-schema.org/draft-07/schema#", "pattern": "^(a+)+$"}
    schema = schemas.usable(having({"$ref": "#/$defs/it"}, **{"$defs": {"it": part}}))

    assert schemas.faults(schema, {"a": "a" * 5000}) == []
    assert schemas.faults(schema, {"a": "a" * 5000 + "!"}) == ["a: does not match ^(a+)+$"]


@settings(max_examples=150)
@given(st.sampled_from(["type", "enum", "items", "anyOf", "multipleOf", "pattern"]), JSON, JSON)
def test_any_schema_and_arguments_are_refused_or_can_be_stored(keyword, setting, value):
    try:
        row = CustomTool(schema=schemas.usable(having({keyword: setting})))
        read = arguments.read(row, json.dumps({"a": value}))
    except Refusal:
        return
    assert r"\u0000" not in json.dumps([read, row.schema], allow_nan=False)


def test_a_result_is_bounded():
    assert len(running.bounded(["x" * 1000] * 1000)["result"]) == running.LONGEST_RESULT
