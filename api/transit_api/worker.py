"""What uvicorn calls in each process of `transit serve`."""

import signal
from threading import Timer
from types import FrameType
from typing import TYPE_CHECKING

from transit_api import memory

if TYPE_CHECKING:
    from fastapi import FastAPI

    from transit_api.service import Service


def start() -> "FastAPI":
    memory.tune()
    from transit_api.app import create_app

    app = create_app()
    _drain_before_stopping(app.state.service, app.state.settings.drain_time)
    return app


def _drain_before_stopping(service: "Service", seconds: float) -> None:
    """Hold SIGTERM back from uvicorn, which at once resets the connections that it has not yet read."""
    stop = signal.getsignal(signal.SIGTERM)
    assert callable(stop)

    def drain(number: int, _frame: FrameType | None) -> None:
        timer = Timer(seconds if service.ready else 0, stop, (number, None))
        timer.daemon = True
        service.draining = True
        timer.start()

    signal.signal(signal.SIGTERM, drain)
