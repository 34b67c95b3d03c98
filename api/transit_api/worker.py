"""What uvicorn calls in each process of `transit serve`."""

from typing import TYPE_CHECKING

from transit_api import memory

if TYPE_CHECKING:
    from fastapi import FastAPI


def start() -> "FastAPI":
    memory.tune()
    from transit_api.app import create_app

    return create_app()
