"""The part of the MOTIS API that journey-planner apps use, answered by the planner's public methods."""

from transit_api.motis.paths import router

__all__ = ["router"]
