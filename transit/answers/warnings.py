"""What a rider should know of a journey's changes before choosing it."""

from transit.answers.display import Display
from transit.base.durations import spell_duration
from transit.models.notices import JourneyWarning
from transit.models.parts import unchecked
from transit.routing.raw import RawJourney
from transit.routing.risks import long_waits, tight_rides

_new_warning = unchecked(JourneyWarning)


def build_warnings(display: Display, journey: RawJourney) -> list[JourneyWarning]:
    warnings = []
    for ride in tight_rides(display.network, journey):
        spare = f"only {ride.slack} s" if ride.slack else "no time"
        message = f"The change at {display.location(ride.from_stop).name} leaves {spare} to spare."
        warnings.append(_new_warning(code="tight_change", message=message))
    for onward, seconds in long_waits(journey):
        message = (
            f"There are {spell_duration(seconds)} between rides at {display.location(onward.from_stop).name}."
        )
        warnings.append(_new_warning(code="long_wait", message=message))
    return warnings
