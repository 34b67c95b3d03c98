"""From what the user named, a path or a URL, to a feed on this machine."""

import hashlib
import logging
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory, gettempdir
from threading import Timer
from typing import NamedTuple

import httpx2

from transit.gtfs import limits
from transit.gtfs.files import feed_files
from transit.models.errors import FeedError

_FOLDER_PREFIX = "transit-download-"
_ABANDONED_SECONDS = 6 * 3600

# The HTTP library would log each URL in full, with any key in it.
for _library in ("httpx2", "httpcore2"):
    logging.getLogger(_library).setLevel(logging.WARNING)


class Source(NamedTuple):
    path: Path
    name: str  # the file's stem
    digest: str  # of the tables that are read, so packing them again does not change it


@contextmanager
def fetched(source: str) -> Iterator[Source]:
    """The feed at a path or an http(s) URL. A download is deleted on leaving."""
    if not source:  # as from an unset shell variable; `Path` would take it for the current folder
        raise FeedError("The feed's path or URL is empty.")
    if "://" not in source:
        path = Path(source)
        digest = _digest(path, source)
        yield Source(path, path.resolve().name if path.is_dir() else path.stem, digest)
        return
    url = _checked_url(source)
    # Keys and passwords travel in the user part and the query, and sometimes in the path's folders.
    file = PurePosixPath(url.path)
    label = f"{url.scheme}://{url.netloc.decode()}/{'…/' if len(file.parts) > 2 else ''}{file.name}"
    _clear_abandoned_downloads()
    with TemporaryDirectory(prefix=_FOLDER_PREFIX) as folder:
        path = Path(folder, "feed.zip")
        _download(url, path, label)
        yield Source(path, file.stem or url.host, _digest(path, label))


def _clear_abandoned_downloads() -> None:
    """A killed import cannot delete its own."""
    for folder in Path(gettempdir()).glob(f"{_FOLDER_PREFIX}*"):
        with suppress(OSError):  # another user's, or cleared by another import just now
            if time.time() - folder.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(folder)


def _checked_url(source: str) -> httpx2.URL:
    try:
        url = httpx2.URL(source)
        usable = url.scheme in ("http", "https") and url.host
    except (httpx2.InvalidURL, ValueError):
        usable = False
    if not usable:
        raise FeedError("The feed's URL must be well formed and start with http:// or https:// and a host.")
    return url


def _download(url: httpx2.URL, path: Path, label: str) -> None:
    deadline = time.monotonic() + limits.DOWNLOAD_SECONDS
    try:
        with _client() as client:
            request = client.build_request("GET", url)
            # Redirects are followed here, because the client would read each one's body, however long.
            for _ in range(limits.REDIRECTS + 1):
                response = client.send(request, stream=True)
                if response.next_request is None:
                    _save(response, path)
                    return
                response.close()
                request = response.next_request
            cause = f"it redirects more than {limits.REDIRECTS} times"
    except FeedError as error:
        cause = str(error)
    except httpx2.TimeoutException:
        cause = f"timed out after {limits.SILENT_SECONDS} seconds without an answer"
    except httpx2.UnsupportedProtocol:
        cause = "it redirects to something other than http or https"
    except httpx2.ConnectError as error:
        cause = f"no connection ({error})"
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:  # their text may quote the URL
        cause = f"the answer was cut short or malformed ({type(error).__name__})"
    except RuntimeError:
        cause = "the connection was closed"
    except OSError as error:
        cause = error.strerror or type(error).__name__
    if time.monotonic() >= deadline:
        cause = f"it takes longer than the limit of {limits.DOWNLOAD_SECONDS} seconds"
    raise FeedError(f"Cannot download {label}: {cause}.")


@contextmanager
def _client() -> Iterator[httpx2.Client]:
    """A client that is closed when time is up, since a server can drip its headers as well as its body."""
    with httpx2.Client(timeout=limits.SILENT_SECONDS) as client:
        timer = Timer(limits.DOWNLOAD_SECONDS, client.close)
        timer.start()
        try:
            yield client
        finally:
            timer.cancel()


def _save(response: httpx2.Response, path: Path) -> None:
    if response.status_code != httpx2.codes.OK:
        status = response.status_code
        raise FeedError(f"the server answered {status} {httpx2.codes.get_reason_phrase(status)}".strip())
    announced = int(response.headers.get("Content-Length", 0))
    with path.open("wb") as file:
        for piece in response.iter_bytes():
            if max(announced, file.tell() + len(piece)) > limits.DOWNLOAD_BYTES:
                raise FeedError(f"it is larger than the limit of {limits.DOWNLOAD_BYTES:,} bytes")
            file.write(piece)


def _digest(path: Path, label: str) -> str:
    digest = hashlib.sha256()
    with feed_files(path, label) as files:
        for name, file in sorted(files.tables.items()):
            digest.update(f"{name} {file.size}\n".encode())
            for piece in file.pieces():
                digest.update(piece)
    return digest.hexdigest()
