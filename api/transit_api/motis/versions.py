"""What older versions of MOTIS's paths do differently, as its openapi.yaml lists them."""

from typing import Any, TypeVar

from transit_api.motis.parts import one_digit_finer
from transit_api.motis.requests import MotisRequest, PlanRequest

Asked = TypeVar("Asked", bound=MotisRequest)

ALL_VERSIONS = (1, 2, 3, 4, 5, 6)
# The version that brought each change.
_SIX_DIGIT_POLYLINES = 2
_TRANSFERS_NOT_RIDES = 3
_DISPLAY_NAMES = 4
_RENAMED_MODES = 5

_OLD_MODES = {"SUBURBAN": "METRO", "AERIAL_LIFT": "AREAL_LIFT"}


def upgraded(request: Asked, version: int) -> Asked:
    """The request as the newest version would put it. `maxTransfers` once counted rides."""
    if (
        version >= _TRANSFERS_NOT_RIDES
        or not isinstance(request, PlanRequest)
        or request.max_transfers is None
    ):
        return request
    rides = request.max_transfers
    return request.model_copy(
        update={"max_transfers": rides - 1} if rides else {"transit_modes": frozenset()}
    )


def downgraded(answer: Any, version: int) -> Any:
    """The answer as an older version writes it."""
    if version >= _RENAMED_MODES:
        return answer
    if isinstance(answer, list):
        return [downgraded(item, version) for item in answer]
    if not isinstance(answer, dict):
        return answer
    fields = answer.copy()
    for name, value in answer.items():
        if type(value) in (dict, list):
            fields[name] = downgraded(value, version)
    if fields.get("mode") in _OLD_MODES:
        fields["mode"] = _OLD_MODES[fields["mode"]]
    if version < _DISPLAY_NAMES and "displayName" in fields:
        fields["routeShortName"] = fields["displayName"]
    if version < _SIX_DIGIT_POLYLINES and "precision" in fields:
        fields |= one_digit_finer(fields)
    return fields
