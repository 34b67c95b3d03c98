"""The map page: static files that use the public API alone."""

from transit_api.web.page import add_page

__all__ = ["add_page"]
