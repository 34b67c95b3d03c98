"""Every error raised on purpose. Each message names the cause and is fit to show to a user."""


class TransitError(Exception):
    """The root of them all."""


class FeedError(TransitError):
    """A feed cannot be fetched, read or used."""


class StoreError(TransitError):
    """The database cannot be reached, opened or changed."""


class QueryError(TransitError):
    """The request is wrong, or asks for more work than one query may take. REST answers 422."""


class NotFoundError(QueryError):
    """The request names something that the network does not have. REST answers 404."""
