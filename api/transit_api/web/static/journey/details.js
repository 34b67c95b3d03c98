// A journey step by step.

import { link, toLine, toView } from "../address.js";
import { html, outsideLink } from "../dom.js";
import { icon } from "../icons.js";
import { badge, paint } from "../lines.js";
import { alertNotes, platformTag, punctualityTags } from "../live.js";
import { clockOf, shownBetween, spellDuration } from "../times.js";
import { cautions } from "../views/messages.js";
import { counted, spellDistance, towards } from "../words.js";
import { bookingNote } from "./booking.js";
import { directions } from "./directions.js";
import { tickets } from "./fare.js";
import { spaceTimeDiagram } from "./space-time.js";
import { isRide, spellShown, stepsOf, STREET_MODES } from "./steps.js";
import { clockAfter } from "./summary.js";

const TIGHT = 60; // seconds to spare
const LONGEST_SURE_ESTIMATE = 400; // metres; a longer straight line may cross a river
const ARRANGEMENTS = { phone_agency: "Phone the agency", tell_driver: "Tell the driver" };
const WHEELCHAIR = { yes: "Wheelchair accessible", no: "Not wheelchair accessible", unknown: "Wheelchair access unknown" };
const BIKES = { yes: "Bikes allowed", no: "No bikes", unknown: "Not known if bikes are allowed" };

const note = (...children) => html("p", { class: "note" }, children);
const keyOf = (journey, leg) => `leg ${journey.legs.indexOf(leg)}`;

function stopRow(journey, stop, time, scheduled, formerStop) {
  const moved = scheduled && shownBetween(scheduled, time) !== 0;
  const attributes = { dir: "auto", title: "Departures from here", "data-key": `${stop.id} ${scheduled ?? time}` };
  return html("div", { class: "call" },
    html("span", { class: "when" }, clockAfter(journey.departure, time), moved && html("s", {}, clockOf(scheduled))),
    html("span", { class: "where" },
      stop.id ? link({ ...toView("departures", stop.id), time }, attributes, stop.name) : html("bdi", {}, stop.name),
      platformTag(stop, formerStop)));
}

/** A stop that the timetable passes by is left out. One that is skipped today is struck out, and not counted. */
function stopsBetween(journey, ride) {
  const calls = ride.stops.filter((stop) => !stop.passing);
  const skipped = calls.filter((stop) => stop.skipped).length;
  const text = [
    !ride.on_demand && counted(calls.length - skipped + 1, "stop"),
    spellShown(shownBetween(ride.departure, ride.arrival)),
    skipped && `${skipped} skipped`,
  ].filter(Boolean).join(" · ");
  if (!calls.length) return note(text);
  const row = (stop) => stop.skipped
    ? html("li", {}, html("s", { dir: "auto" }, stop.name), html("span", { class: "tag bad" }, "Does not stop"))
    : html("li", {}, clockAfter(journey.departure, stop.departure), html("bdi", {}, stop.name));
  return html("details", { class: "between", "data-key": keyOf(journey, ride) }, html("summary", {}, text), html("ol", {}, calls.map(row)));
}

function rideStep(journey, ride, query) {
  const asked = (need) => query[need] && query[need] !== "false";
  const toItsLine = { class: "line-link", title: "Show this line", "data-key": `line of ${keyOf(journey, ride)}` };
  return html("li", { class: "step ride", style: paint(ride.route) },
    stopRow(journey, ride.from, ride.departure, ride.scheduled_departure, ride.scheduled_from),
    html("div", { class: "body" },
      html("p", { class: "service" }, ride.on_demand ? badge(ride.route) : link(toLine(ride.route), toItsLine, badge(ride.route)),
        html("span", {}, ride.on_demand ? "on demand" : ["to ", html("bdi", {}, towards(ride))]), punctualityTags([ride])),
      note(ride.route.long_name && ride.route.short_name && [outsideLink(ride.route.url, ride.route.long_name), " · "],
        outsideLink(ride.agency.url, ride.agency.name), ride.trip_short_name && ` · ${ride.trip_short_name}`),
      ride.headway && note(`Runs every ${spellDuration(ride.headway)}`),
      ride.approximate && note("Times are approximate"),
      ride.booking && bookingNote(ride),
      !ride.booking && ARRANGEMENTS[ride.pickup] && note(`${ARRANGEMENTS[ride.pickup]} to board`),
      !ride.booking && ARRANGEMENTS[ride.drop_off] && note(`${ARRANGEMENTS[ride.drop_off]} to get off`),
      asked("wheelchair") && note(WHEELCHAIR[ride.wheelchair]),
      asked("bikes") && note(BIKES[ride.bikes]),
      alertNotes(ride.alerts),
      stopsBetween(journey, ride)),
    stopRow(journey, ride.to, ride.arrival, ride.scheduled_arrival, ride.scheduled_to));
}

function streetStep(journey, { kind, leg, shown }) {
  const distance = leg.estimated ? `about ${spellDistance(10 * Math.ceil(leg.distance / 10))}` : spellDistance(leg.distance);
  const isOnTheSpot = !leg.distance && !shown && leg.from.id && leg.to.id; // Some feeds put all platforms at one point.
  const text = isOnTheSpot ? "Change platforms" : `${STREET_MODES[kind].verb} ${spellShown(shown)} · ${distance}`;
  const next = journey.legs[journey.legs.indexOf(leg) + 1];
  return html("li", { class: `step street ${kind}` },
    leg === journey.legs[0] && stopRow(journey, leg.from, leg.departure),
    html("div", { class: "body" },
      html("p", { class: "action" }, icon(kind), text),
      leg.estimated && leg.distance > LONGEST_SURE_ESTIMATE && note("Estimated from a straight line. The real way may be longer."),
      directions(leg, keyOf(journey, leg))),
    (!next || !isRide(next)) && stopRow(journey, leg.to, leg.arrival)); // A ride names its own stop.
}

function missed(journey, { fallback }) {
  const isKnown = !journey.isSaved; // A saved journey has no fallbacks.
  if (!fallback) return isKnown && note("If you miss it, there is no later way on.");
  const lost = shownBetween(journey.arrival, fallback.arrival);
  return note("If you miss it: arrive ", clockAfter(journey.departure, fallback.arrival),
    lost > 0 && `, ${spellDuration(lost)} later`);
}

function slackTag({ slack, timed, same_vehicle: sameVehicle }) {
  if (slack === null || sameVehicle) return null;
  if (slack < 0) return html("span", { class: "tag bad" }, "Cannot be made");
  const spare = spellDuration(slack < 60 ? slack : slack - (slack % 60)); // It is never rounded up.
  return html("span", { class: slack < TIGHT && !timed ? "tag warning" : "tag" }, `${slack ? spare : "No time"} to spare`);
}

function changeStep(journey, ride) {
  const wait = shownBetween(journey.legs[journey.legs.indexOf(ride) - 1].arrival, ride.departure);
  const tags = [
    ride.same_vehicle && html("span", { class: "tag good" }, "Same vehicle"),
    ride.timed && html("span", { class: "tag good" }, "Timed transfer"),
    slackTag(ride),
  ];
  const change = [
    html("p", { class: "action" }, icon("wait"), wait > 0 ? `Wait ${spellDuration(wait)}` : "Change", tags),
    missed(journey, ride),
  ];
  return html("li", { class: "step wait" },
    html("div", { class: "body" }, ride.stay_seated ? html("p", { class: "action" }, "Stay on board") : change));
}

export function journeyDetails(journey, query) {
  const firstRide = journey.legs.find(isRide);
  const steps = stepsOf(journey).map((step) => [
    step.kind in STREET_MODES && streetStep(journey, step),
    step.kind === "ride" && [step.leg !== firstRide && changeStep(journey, step.leg), rideStep(journey, step.leg, query)],
  ]);
  return [
    journey.warnings.length && html("div", { class: "warnings" }, cautions(journey.warnings)),
    html("ol", { class: "steps" }, steps), tickets(journey), spaceTimeDiagram(journey),
  ];
}
