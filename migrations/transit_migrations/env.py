"""Alembic runs this inside the transaction that `transit.store.migrating` hands it."""

from alembic import context

from transit.store.tables import metadata

context.configure(
    connection=context.config.attributes["connection"], target_metadata=metadata, transactional_ddl=True
)
context.run_migrations()
