"""The headers of a call: its bearer token, and the ids by which it can be followed."""

import contextlib
import os
import re

from . import _checks as checks
from ._text import decoded

Headers = dict[str, str]

# gRPC starts to refuse calls whose headers have more than this in all.
_LONGEST_TOKEN = 8 << 10
# These are the characters of RFC 6750.
_TOKEN = re.compile(r"[A-Za-z0-9._~+/=-]+")
# This is version 00 of W3C's Trace Context, in which no id is zero.
_TRACEPARENT = re.compile(r"00-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}")
# A server logs no more of an id than this.
_REQUEST_ID = re.compile(r"(?! )[ -~]{1,128}(?<! )")


def trace_headers(traceparent: str | None, request_id: str | None) -> Headers:
    headers = {}
    if (value := checks.name("traceparent", traceparent)) is not None:
        if not _TRACEPARENT.fullmatch(value):
            raise ValueError(
                "traceparent must be 00-TRACE-PARENT-FLAGS, with 32, 16 and 2 lower-case hex"
                " digits, and neither id all zeros"
            )
        headers["traceparent"] = value
    if (value := checks.name("request_id", request_id)) is not None:
        if not _REQUEST_ID.fullmatch(value):
            raise ValueError(
                "request_id must be 1 to 128 printable ASCII characters, with no space at either"
                " end"
            )
        headers["x-request-id"] = value
    return headers


class TokenFile:
    """No error shows the token or its path, which may be a token that was given in place of one."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        # Links stay links, since a rotation may point them elsewhere.
        self._path = os.path.join(os.getcwd(), path)
        try:
            self._token = self._read()
        except OSError as error:
            raise OSError(error.errno, f"token_file: {error.strerror}") from None

    def header(self) -> Headers:
        """Reads the token again, unless it came from a pipe.

        A file that is missing or empty may be in the middle of a rotation, so the last token stays.
        """
        if os.path.isfile(self._path):
            with contextlib.suppress(OSError, ValueError):
                self._token = self._read()
        return {"authorization": f"Bearer {self._token}"}

    def _read(self) -> str:
        with open(self._path, "rb") as file:
            token = decoded(file.read(4 * _LONGEST_TOKEN)).strip()
        if len(token) > _LONGEST_TOKEN or not _TOKEN.fullmatch(token):
            raise ValueError(
                f"token_file must hold one token of at most {_LONGEST_TOKEN} characters, without"
                " 'Bearer', quotes or line breaks"
            )
        return token
