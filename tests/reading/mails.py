"""Mail written byte by byte, since the point is what a well-behaved library would never write."""

from base64 import b64decode, b64encode

from tickets.mail.reading import parse

PNG = b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)


def part(body="", **headers):
    """A header's name is written with underscores. None leaves it out."""
    lines = [
        b"%s: %s\r\n" % (name.replace("_", "-").encode(), _bytes(value))
        for name, value in headers.items()
        if value is not None
    ]
    return b"".join(lines) + b"\r\n" + _bytes(body)


def raw(body="Where is it?", **headers):
    return part(body, **{"From": "Maya <maya@example.org>", "Subject": "Kettle", **headers})


def read(body="Where is it?", **headers):
    return parse(raw(body, **headers))


def multipart(subtype, *parts):
    """The arguments for `part`, `raw` or `read`."""
    mark = b"--%s%d" % (subtype.split(";")[0].encode(), sum(map(len, parts)))
    body = b"".join(b"%s\r\n%s\r\n" % (mark, each) for each in parts) + mark + b"--"
    return {"body": body, "Content_Type": f'multipart/{subtype}; boundary="{mark[2:].decode()}"'}


def html(markup):
    return {"body": markup, "Content_Type": "text/html; charset=utf-8"}


def image(content_id):
    headers = {"Content_Type": "image/png", "Content_ID": f"<{content_id}>"}
    return part(b64encode(PNG), Content_Transfer_Encoding="base64", **headers)


def _bytes(value):
    return value if isinstance(value, bytes) else value.encode()
