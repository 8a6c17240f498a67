"""How a request fails. A cause names the host at most: paths, queries and headers hold secrets."""

from http import HTTPStatus

from infrastructure.refusals import Refusal


class Failed(Refusal):
    status = HTTPStatus.FAILED_DEPENDENCY  # Not 502, which would be logged as the desk's fault.


class NotSent(Failed):
    """Surely nothing reached them: `bad_request`, `private_address` or `unreachable`."""


class NoAnswer(Failed):
    """It may have been acted on: `timed_out`, `too_large` or `connection_lost`."""
