"""JSON Schemas that others wrote, made safe to check arguments against."""

import json
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import count, islice
from typing import Any

from django.utils.translation import gettext as _
from pydantic_core import SchemaError, SchemaValidator, core_schema

from infrastructure.refusals import Refusal

LONGEST, MOST_PARTS, DEEPEST = 50_000, 1000, 16

HOLD_ONE = (
    *("items", "additionalProperties", "propertyNames", "contains"),
    *("not", "if", "then", "else"),
)
HOLD_A_LIST = ("allOf", "anyOf", "oneOf", "prefixItems")
HOLD_BY_NAME = ("properties", "dependentSchemas")
# A nested `$schema` would also switch to a validator that runs patterns with `re`.
DROPPED = ("$schema", "$id", "$anchor", "$dynamicAnchor", "$comment", "$defs", "definitions")
# Each can take unbounded time, or point elsewhere.
REFUSED = ("patternProperties", "unevaluatedProperties", "unevaluatedItems", "$dynamicRef")


def usable(schema: Any, *, drop_slow_patterns: bool = False) -> dict[str, Any]:
    """The schema with its references written out, or a Refusal that says what is wrong with it.

    `drop_slow_patterns` is for a schema that the admin cannot edit, and whose server checks it too.
    """
    from jsonschema import Draft202012Validator, FormatChecker, exceptions  # Slow to import.

    if not isinstance(schema, dict) or schema.get("type") != "object":
        raise _invalid(_('The schema must be a JSON object with "type": "object".'))
    flat: dict[str, Any] = _Flattening(schema, drop_slow_patterns).of(schema, 0)
    flat = {"properties": {}} | flat
    try:
        text = json.dumps(flat, allow_nan=False, ensure_ascii=False).encode()
        Draft202012Validator.check_schema(flat, format_checker=FormatChecker([]))
    except (ValueError, RecursionError):
        raise _invalid(_("The schema holds a value that cannot be stored.")) from None
    except exceptions.SchemaError as error:
        raise _invalid(f"{error.json_path}: {error.message[:200]}") from None
    if len(text) > LONGEST or rb"\u0000" in text:
        raise _invalid(_("The schema is over %s characters, or holds a null character.") % LONGEST)
    if missing := set(flat.get("required", [])) - set(flat["properties"]):
        raise _invalid(_("“%s” is required, but is not among the properties.") % min(missing))
    return flat | {"properties": {k: _as_object(v) for k, v in flat["properties"].items()}}


def faults(schema: dict[str, Any], arguments: dict[str, Any]) -> list[str]:
    return [
        f"{'.'.join(map(str, error.absolute_path)) or 'arguments'}: {error.message[:200]}"
        for error in islice(_validator()(schema).iter_errors(arguments), 5)
    ]


def type_of(schema: dict[str, Any]) -> str:
    """The one type that an argument has besides null. Empty if it may have several."""
    options = schema.get("anyOf") or schema.get("oneOf") or [schema]
    named = [option.get("type", "") if isinstance(option, dict) else "" for option in options]
    types = {each for name in named for each in (name if isinstance(name, list) else [name])}
    return str(types.pop()) if len(types := types - {"null"}) == 1 else ""


class _Flattening:
    def __init__(self, root: dict[str, Any], drops_patterns: bool) -> None:
        self.root, self.drops_patterns, self.parts = root, drops_patterns, count(1)

    def of(self, schema: Any, depth: int) -> Any:
        if depth > DEEPEST or next(self.parts) > MOST_PARTS:
            raise _invalid(_("The schema is too large or too deep, or refers to itself."))
        if not isinstance(schema, dict):
            return schema
        flat = _as_object(self.of(self._at(schema["$ref"]), depth + 1)) if "$ref" in schema else {}
        for key, value in schema.items():
            if key in REFUSED:
                raise _invalid(_("The schema may not use “%s”.") % key)
            if key in HOLD_ONE:
                flat[key] = self.of(value, depth + 1)
            elif key in HOLD_A_LIST and isinstance(value, list):
                flat[key] = [self.of(each, depth + 1) for each in value]
            elif key in HOLD_BY_NAME and isinstance(value, dict):
                flat[key] = {name: self.of(each, depth + 1) for name, each in value.items()}
            elif key not in (*DROPPED, "$ref") and (key != "pattern" or self._keeps(value)):
                flat[key] = value
        return flat

    def _at(self, reference: Any) -> Any:
        start, *path = str(reference).split("/")
        found: Any = self.root if start == "#" else None
        for key in path:
            key = key.replace("~1", "/").replace("~0", "~")
            found = found.get(key) if isinstance(found, dict) else None
        if not isinstance(found, dict):
            cause = _("“$ref” must point to a part of the same schema, and %s does not.")
            raise _invalid(cause % str(reference)[:200])
        return found

    def _keeps(self, pattern: Any) -> bool:
        try:
            _matcher(str(pattern))
        except (SchemaError, UnicodeError):
            if self.drops_patterns:
                return False
            cause = _("The pattern %s is broken or too large, looks around or refers back.")
            raise _invalid(cause % ascii(pattern)[:200]) from None
        return True


@cache
def _validator() -> Any:
    from jsonschema import Draft202012Validator, ValidationError, validators

    def pattern(validator: Any, wanted: str, value: Any, schema: Any) -> Iterator[ValidationError]:
        if isinstance(value, str) and not _matcher(wanted).isinstance_python(value):
            yield ValidationError(f"does not match {wanted}")

    return validators.extend(Draft202012Validator, {"pattern": pattern})  # type: ignore[no-untyped-call]


@lru_cache(maxsize=256)
def _matcher(pattern: str) -> SchemaValidator:
    """Rust's engine takes linear time whatever the pattern, where `re` may never finish."""
    return SchemaValidator(core_schema.str_schema(pattern=pattern, regex_engine="rust-regex"))


def _as_object(schema: Any) -> dict[str, Any]:
    return schema if isinstance(schema, dict) else {} if schema else {"not": {}}


def _invalid(cause: str) -> Refusal:
    return Refusal("invalid_schema", cause)
