"""One shape of error, whichever layer says no."""

from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views import defaults
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions, serializers
from rest_framework.response import Response
from rest_framework.views import exception_handler

from infrastructure.refusals import Refusal
from infrastructure.text import one_line

PREFIX = "/api/"


class ErrorSerializer(serializers.Serializer[Any]):
    code = serializers.CharField(help_text="For a program to go by.")
    detail = serializers.CharField(help_text="The cause, for a person to read.")

    def get_fields(self) -> dict[str, Any]:
        about = "With the code `invalid`: what is wrong with each, by a path such as `lines.0.sku`."
        each = serializers.DictField(child=serializers.CharField(), required=False, help_text=about)
        return super().get_fields() | {"fields": each}  # The class has a `fields` of its own.


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refusal):
        return Response(described(error), status=error.status)
    response = exception_handler(error, context)
    if isinstance(error, exceptions.ValidationError) and response:
        response.data = described(error)
    elif response:
        detail = response.data["detail"]
        response.data = {"code": detail.code, "detail": one_line(detail)}
    return response


def described(error: Refusal | exceptions.ValidationError) -> dict[str, Any]:
    if isinstance(error, Refusal):
        return {"code": error.code, "detail": one_line(error.cause)}
    fields = {one_line(name): one_line(cause) for name, cause in _field_errors(error.detail)}
    detail = " ".join(f"{name}: {cause}" for name, cause in fields.items())
    return {"code": "invalid", "detail": detail, "fields": fields}


@csrf_exempt
@login_not_required
def no_such_call(request: HttpRequest) -> JsonResponse:
    detail = "There is no such call. Paths end with a slash, and /api/v1/schema/ lists them."
    return JsonResponse({"code": "not_found", "detail": detail}, status=HTTPStatus.NOT_FOUND)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not request.path_info.startswith(PREFIX):
        return defaults.bad_request(request, exception)
    detail = "The desk does not answer under this host name, or the query has too many parts."
    return JsonResponse({"code": "bad_request", "detail": detail}, status=HTTPStatus.BAD_REQUEST)


def server_error(request: HttpRequest) -> HttpResponse:
    if not request.path_info.startswith(PREFIX):
        return defaults.server_error(request)
    error = {"code": "server_error", "detail": "The desk ran into an error. Its log has the cause."}
    return JsonResponse(error, status=HTTPStatus.INTERNAL_SERVER_ERROR)


def _field_errors(detail: Any, path: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(detail, list) and detail and all(isinstance(item, str) for item in detail):
        yield path or "body", " ".join(detail)
    elif isinstance(detail, str):
        yield path or "body", detail
    else:
        for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
            yield from _field_errors(inner, f"{path}.{key}" if path else str(key))
