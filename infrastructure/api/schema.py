"""The OpenAPI document, with what every call shares."""

from collections.abc import Callable
from functools import cache
from http import HTTPStatus
from typing import Any, TypeVar

from django.utils import translation
from drf_spectacular import generators, openapi
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, OpenApiResponse, extend_schema

from infrastructure.api.bodies import Strict
from infrastructure.api.constraints import TEXT, constrained, or_a_number
from infrastructure.api.errors import ErrorSerializer

View = TypeVar("View", bound=Callable[..., Any])

ALWAYS = {
    400: "The input is invalid, or the desk refuses it.",
    401: "The key is missing or not valid.",
    403: "The key's scopes or its user's role do not allow this.",
    404: "There is no such thing, or the key's user may not see it.",
    406: "The answer is JSON, which `Accept` rules out.",
    429: "Too many calls. Wait for `Retry-After` seconds.",
    500: "The desk ran into an error.",
}
ON_WRITING = {
    409: "It has changed meanwhile, or the Idempotency-Key belongs to another call.",
    413: "The body is too large.",
    415: "The body is not `application/json`.",
    424: "Another system that this needs gave no usable answer.",
}
RETRY_AFTER = OpenApiParameter(
    "Retry-After", int, OpenApiParameter.HEADER, True, response=[HTTPStatus.TOO_MANY_REQUESTS.value]
)
IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key",
    location=OpenApiParameter.HEADER,
    description="Any text of your own. A repeat changes nothing, and gets the first answer.",
)


class Schema(openapi.AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        view: Any = self.view
        query = [view.filters] if view.action == "list" and view.paginator else []
        return [RETRY_AFTER, *query, *([IDEMPOTENCY_KEY] if self.method == "POST" else [])]

    def get_description(self) -> str:  # type: ignore[override]
        """The call's own docstring, and never one that was written for a base class."""
        view: Any = self.view
        return " ".join((getattr(view, view.action).__doc__ or "").split())

    def _resolve_path_parameters(self, variables: Any) -> Any:
        """A URL's pattern would make each a string."""
        resolve: Any = super()._resolve_path_parameters
        number = {"schema": {"type": "integer", "minimum": 1}}
        return [each if each["name"] == "name" else each | number for each in resolve(variables)]

    def _get_response_bodies(self, direction: Any = "response") -> Any:
        errors = ALWAYS if self.method == "GET" else ALWAYS | ON_WRITING
        respond: Any = self._get_response_for_code
        return super()._get_response_bodies(direction) | {
            str(status): respond(OpenApiResponse(ErrorSerializer, why), str(status))
            for status, why in sorted(errors.items())
        }

    def _map_serializer_field(
        self, field: Any, direction: Any, bypass_extensions: bool = False
    ) -> Any:
        mapped: Any = super()._map_serializer_field
        schema = mapped(field, direction, bypass_extensions)
        return constrained(field, schema) if direction == "request" and schema else schema

    def _insert_field_validators(self, field: Any, schema: Any) -> None:
        """It takes any pattern to rule out a blank, which would then fit `oneOf` twice."""
        insert: Any = super()._insert_field_validators
        pattern = schema.pop("pattern") if schema.get("pattern") in (TEXT, "") else ""
        insert(field, schema)
        schema |= {"pattern": pattern} if pattern else {}

    def _get_request_for_media_type(self, serializer: Any, direction: Any = "request") -> Any:
        """A body that must have one of several fields cannot be left out."""
        request: Any = super()._get_request_for_media_type
        schema, is_required = request(serializer, direction)
        return schema, is_required or "anyOf" in getattr(serializer, "keywords", {})

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        mapped: Any = super()._map_basic_serializer
        schema = mapped(serializer, direction)
        if isinstance(serializer, Strict):
            schema["additionalProperties"] = False
        elif direction == "request":
            for name, strict in schema["properties"].items():
                lenient = or_a_number(serializer.fields[name], strict)
                is_required = name in schema.get("required", ())
                schema["properties"][name] = lenient if is_required else _or_null(lenient)
        return schema | (getattr(serializer, "keywords", {}) if direction == "request" else {})


class Generator(generators.SchemaGenerator):
    def get_schema(self, request: Any = None, public: bool = False) -> Any:
        return _document()


@cache
def _document() -> Any:
    """Made once, since anyone may ask for it."""
    generator: Any = generators.SchemaGenerator
    with translation.override("en"):
        return generator().get_schema(public=True)


def _or_null(schema: dict[str, Any]) -> dict[str, Any]:
    """In a body, null stands for a field that is not given."""
    return (
        schema
        | {"nullable": True}
        | ({"enum": [*schema["enum"], None]} if "enum" in schema else {})
    )


def example(body: dict[str, Any]) -> Callable[[View], View]:
    """Decorates a call whose body must fit together in ways that a schema cannot say."""
    return extend_schema(examples=[OpenApiExample("Example", body, request_only=True)])
