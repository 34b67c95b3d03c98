"""Bring a database's tables up to date."""

from threading import Lock

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection

_ALEMBIC = Lock()  # it keeps the running migration in module globals


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "transit_migrations:")
    return config


def migrate(connection: Connection) -> None:
    with _ALEMBIC:
        command.upgrade(alembic_config(connection), "head")
