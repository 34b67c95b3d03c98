"""Bring a database's tables up to date."""

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "transit_migrations:")
    return config


def migrate(connection: Connection) -> None:
    command.upgrade(alembic_config(connection), "head")
