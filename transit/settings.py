"""How a server runs. Each setting is read from the environment as `TRANSIT_<NAME>`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from transit.models.defaults import DEFAULT_DATABASE
from transit.models.errors import TransitError

if TYPE_CHECKING:
    from transit.realtime.sources import LiveSource

NO_TILES = "none"
# The host goes into the page's Content-Security-Policy, and Leaflet knows only these placeholders.
_TILE_URL = re.compile(r"https?://([\w.:-]|\{s\})+/([^\s{}]|\{([sxyzr]|-y)\})+", re.ASCII)


class SettingError(TransitError):
    """A server cannot run as it was told to."""


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TRANSIT_", env_ignore_empty=True, frozen=True, allow_inf_nan=False
    )

    db: str = Field(DEFAULT_DATABASE, repr=False)
    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    workers: int = Field(1, ge=1, le=256)
    threads: int = Field(4, ge=1, le=256)
    queue: int = Field(128, ge=0)
    time_limit: float = Field(30, gt=0, le=86_400)
    refresh_interval: float = Field(2, gt=0, le=86_400)
    drain_time: float = Field(1, ge=0, le=3600)
    shutdown_timeout: int = Field(20, ge=1)
    request_log: bool = True
    cors_origins: str = ""
    realtime: str = Field("", repr=False)
    realtime_header: str = Field("", repr=False)
    realtime_interval: float = Field(30, gt=0, le=86_400)
    realtime_max_age: float = Field(600, ge=0)
    tile_url: str = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"
    tile_attribution: str = "© OpenStreetMap contributors"

    # What `transit serve` tells its workers.
    run_folder: Path | None = None
    ready_message: str = "Ready."
    is_first_start: bool = False  # Another process is compiling.

    @field_validator("port", mode="before")
    @classmethod
    def _ignore_service_link(cls, port: Any) -> Any:
        """Beside a service named `transit`, Kubernetes sets `TRANSIT_PORT` to that service's address."""
        if isinstance(port, str) and port.startswith(("tcp://", "udp://", "sctp://")):
            return cls.model_fields["port"].default
        return port

    @field_validator("tile_url")
    @classmethod
    def _check_tile_url(cls, url: str) -> str:
        if url != NO_TILES and not _TILE_URL.fullmatch(url):
            raise ValueError(f"give a URL such as https://example.org/{{z}}/{{x}}/{{y}}.png, or {NO_TILES}")
        return url

    @property
    def allowed_origins(self) -> list[str]:
        return [origin.rstrip("/") for origin in self.cors_origins.replace(",", " ").split()]

    def live_sources(self) -> list["LiveSource"]:
        """The sources of live data. No error repeats a value, which may hold a key."""
        locations = _by_feed(self.realtime, "--realtime takes FEED=URL_OR_FILE")
        headers: dict[str, dict[str, str]] = {feed: {} for feed, _ in locations}
        usage = "--realtime-header takes FEED=Name:Value"
        for feed, line in _by_feed(self.realtime_header, usage):
            name, _, value = (part.strip() for part in line.partition(":"))
            if not value:
                raise SettingError(usage)
            if feed not in headers:
                raise SettingError(f"--realtime-header names the feed {feed!r}, but no --realtime does")
            headers[feed][name] = value
        if not locations:
            return []
        from transit.realtime.sources import LiveSource  # brings in numba

        return [LiveSource(feed, location, headers[feed]) for feed, location in locations]

    def as_environment(self) -> dict[str, str]:
        return {
            f"TRANSIT_{name.upper()}": str(value)
            for name, value in self.model_dump(exclude_unset=True).items()
        }


def _by_feed(lines: str, usage: str) -> list[tuple[str, str]]:
    pairs = []
    for line in filter(str.strip, lines.splitlines()):
        feed, _, value = (part.strip() for part in line.partition("="))
        # A feed's name has no colon; a bare URL or header with a = in it has.
        if not feed or not value or ":" in feed:
            raise SettingError(usage)
        pairs.append((feed, value))
    return pairs


def read_settings(**flags: Any) -> Settings:
    """The settings of the environment, with each flag that is not None in place of its own."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        faults = []
        for fault in error.errors():
            name = str(fault["loc"][0])
            source = f"TRANSIT_{name.upper()}" if flags.get(name) is None else f"--{name.replace('_', '-')}"
            faults.append(f"{source}: {fault['msg']}")
        raise SettingError("; ".join(faults)) from None
