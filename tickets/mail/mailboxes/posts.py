"""What a provider has posted, with its fields as the bytes that came.

Django's own reading of a request would refuse a large mail, and would decode one as UTF-8
whatever its charset.
"""

import json
from io import BytesIO
from typing import Any
from urllib.parse import parse_qsl

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpRequest, QueryDict, multipartparser
from django.utils.functional import cached_property


class Post:
    """Has as much of a request as django-anymail's parsers read."""

    def __init__(self, request: HttpRequest, body: bytes) -> None:
        self.META, self.content_type, self.body = request.META, request.content_type, body
        self._boundary = (request.content_params or {}).get("boundary", "")
        self.FILES: dict[str, SimpleUploadedFile] = {}

    @cached_property
    def json(self) -> Any:
        return json.loads(self.body)

    @cached_property
    def fields(self) -> dict[str, bytes]:
        if self.content_type == "multipart/form-data":
            return self._read_parts()
        most = settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
        pairs = parse_qsl(self.body.decode("latin-1"), encoding="latin-1", max_num_fields=most)
        return {name: value.encode("latin-1") for name, value in pairs}

    @cached_property
    def POST(self) -> QueryDict:  # noqa: N802 - Django's name.
        texts = QueryDict(mutable=True)
        texts.update({name: value.decode(errors="replace") for name, value in self.fields.items()})
        return texts

    def _read_parts(self) -> dict[str, bytes]:
        fields = {}
        stream = multipartparser.LazyStream(multipartparser.ChunkIter(BytesIO(self.body)))
        parts: Any = multipartparser.Parser(stream, self._boundary.encode())
        for kind, headers, content in parts:
            if kind == multipartparser.RAW:
                content.read()
                continue
            said = headers["content-disposition"][1]
            name = said["name"].decode()
            if kind == multipartparser.FILE:
                media_type = headers.get("content-type", ["application/octet-stream"])[0].strip()
                file_name = said["filename"].decode()
                self.FILES[name] = SimpleUploadedFile(file_name, content.read(), media_type)
            else:
                fields[name] = content.read()
        return fields
