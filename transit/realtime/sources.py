"""Where GTFS-Realtime messages come from. Nothing here shows a header, a password or a query string."""

import logging
import re
import ssl
import time
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import httpx2

from transit.models.errors import FeedError

LARGEST_MESSAGE = 128 * 2**20
TIMEOUT = 20.0
_MOST_REDIRECTS = 5

# The HTTP library logs every URL in full.
_fetching = ContextVar("fetching", default=False)
for _logger in ("httpx2", "httpcore2.http11"):
    logging.getLogger(_logger).addFilter(lambda record: not _fetching.get())


@dataclass(frozen=True)
class LiveSource:
    """A file or an http(s) URL that holds messages for the imported feed named `feed`."""

    feed: str
    location: str = field(repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        if "://" in self.location and not _is_web_address(self.location):
            raise FeedError(f"The live source of {self.feed!r} is neither a file nor a valid http(s) URL.")
        for name, value in self.headers.items():
            if not (re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII) and re.fullmatch(r"[ -~]*", value)):
                raise FeedError(f"A header for {self.feed!r} has a character that HTTP does not allow.")

    @property
    def shown(self) -> str:
        """The location as anyone may see it."""
        if "://" not in self.location:
            return Path(self.location).name
        url = httpx2.URL(self.location)
        return f"{url.scheme}://{url.netloc.decode()}{url.path}"

    def fetch(self) -> bytes:
        if "://" not in self.location:
            return _read(Path(self.location))
        quiet = _fetching.set(True)
        try:
            return _download(self.location, {name: value.strip() for name, value in self.headers.items()})
        except httpx2.TimeoutException:
            raise _too_slow() from None
        except httpx2.ConnectError as error:
            raise FeedError(f"Cannot connect: {error}") from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:  # their texts may quote the request
            raise FeedError(f"The download failed: {type(error).__name__}.") from None
        finally:
            _fetching.reset(quiet)


def _is_web_address(location: str) -> bool:
    try:
        url = httpx2.URL(location)
    except httpx2.InvalidURL:
        return False
    return url.scheme in ("http", "https") and bool(url.host)


def _read(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise FeedError("There is no such file.")
        _check_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise FeedError(f"Cannot read the file: {error.strerror}.") from None


def _download(location: str, secrets: Mapping[str, str]) -> bytes:
    deadline = time.monotonic() + TIMEOUT
    with httpx2.Client(timeout=TIMEOUT, verify=_trusted()) as client:
        request = client.build_request("GET", location, headers=secrets)
        for _ in range(_MOST_REDIRECTS + 1):
            response = client.send(request, stream=True)
            if response.next_request is None:
                return _body(response, deadline)
            response.close()
            if not _same_server(request.url, response.next_request.url):
                for name in secrets:
                    response.next_request.headers.pop(name, None)
            request = response.next_request
    raise FeedError(f"The server redirected more than {_MOST_REDIRECTS} times.")


def _same_server(old: httpx2.URL, new: httpx2.URL) -> bool:
    return (old.host, old.port) == (new.host, new.port) and new.scheme in (old.scheme, "https")


def _body(response: httpx2.Response, deadline: float) -> bytes:
    if response.status_code != httpx2.codes.OK:
        raise FeedError(f"The server answered with status {response.status_code}.")
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        _check_size(len(content))
        if time.monotonic() > deadline:
            raise _too_slow()
    return bytes(content)


def _check_size(size: int) -> None:
    if size > LARGEST_MESSAGE:
        raise FeedError(f"The message is larger than {LARGEST_MESSAGE / 2**20:g} MiB.")


def _too_slow() -> FeedError:
    return FeedError(f"The server did not send the message within {TIMEOUT:g} seconds.")


@cache
def _trusted() -> ssl.SSLContext:
    """Loading the certificates takes longer than a download."""
    return httpx2.create_ssl_context()
