// A journey at a glance: its times, and a timeline in the lines' colours.

import { html, unseen } from "../dom.js";
import { icon } from "../icons.js";
import { badge, nameOf, paint } from "../lines.js";
import { alertTag, punctualityTags } from "../live.js";
import { textWidth } from "../text-width.js";
import { clockOf, daysBetween, offsetOf, shownBetween, spellDuration } from "../times.js";
import { counted } from "../words.js";
import { spellFare } from "./fare.js";
import { isRide, spellShown, stepsOf, STREET_MODES } from "./steps.js";

const BADGE_FONT = "700 13px";
const WIDEST_WITH_ICON = 34; // pixels of name
const WARNINGS = { tight_change: "Tight change", long_wait: "Long wait" };

/** A clock time, marked where its day or its zone is not that of `start`. */
export function clockAfter(start, time) {
  const days = daysBetween(start, time);
  return html("time", { datetime: time }, clockOf(time),
    days && html("sup", {}, `${days > 0 ? "+" : ""}${days}`, html("span", {}, Math.abs(days) > 1 ? " days" : " day")),
    offsetOf(time) !== offsetOf(start) && html("small", {}, ` UTC${offsetOf(time)}`));
}

export const timeSpan = ({ departure, arrival }) => [clockOf(departure), " – ", clockAfter(departure, arrival)];

export const recommendedTag = (journey) => journey.recommended && html("span", { class: "tag best" }, "Recommended");

export const price = ({ fare }) => fare && html("strong", { class: "price" }, spellFare(fare));

/** All that a rider should know before choosing a journey. */
export function journeyTags({ legs, warnings }) {
  const rides = legs.filter(isRide);
  return [
    rides.some((ride) => ride.booking) && html("span", { class: "tag booking" }, icon("phone"), "Must be booked"),
    punctualityTags(rides),
    rides.some((ride) => ride.scheduled_from || ride.scheduled_to) && html("span", { class: "tag bad" }, "Platform changed"),
    [...new Set(warnings.map(({ code }) => WARNINGS[code]))].map((text) => html("span", { class: "tag warning" }, text)),
    rides.some((ride) => ride.alerts.length) && alertTag(),
  ];
}

function segment({ kind, seconds, shown, leg }) {
  const width = kind === "ride" ? textWidth(nameOf(leg.route), BADGE_FONT) : 0;
  const style = { "--seconds": seconds, "--name": `${width}px`, ...(isRide(leg) ? paint(leg.route) : {}) };
  const verb = STREET_MODES[kind]?.verb ?? { ride: "Ride", wait: "Wait", seated: "Stay on board" }[kind];
  return html("span", { class: `segment ${kind}`, style, title: `${verb} ${spellShown(shown)}` },
    kind === "ride" && badge(leg.route, { withIcon: width <= WIDEST_WITH_ICON }), (kind === "bike" || kind === "car") && icon(kind));
}

function timeSpent(steps) {
  return [...Object.keys(STREET_MODES), "wait"].map((kind) => {
    const seconds = steps.filter((step) => step.kind === kind).reduce((sum, step) => sum + step.shown, 0);
    const noun = STREET_MODES[kind]?.noun ?? kind;
    return seconds > 0 && html("span", { class: `spent ${kind}` }, `${spellDuration(seconds)} ${noun}`, unseen(", "));
  });
}

/** `longest` is the duration that fills the width, so that the timelines of a page can be compared. */
export function journeySummary(journey, longest) {
  const [steps, rides] = [stepsOf(journey), journey.legs.filter(isRide)];
  const transfers = journey.transfers ? counted(journey.transfers, "transfer") : "Direct";
  const mainLeg = journey.legs.find((leg) => leg.mode !== "walk") ?? journey.legs[0];
  const isRough = rides.some((ride) => ride.approximate);
  return [
    html("span", { class: "headline" },
      html("span", { class: "span" }, isRough && "~", timeSpan(journey)),
      recommendedTag(journey),
      html("span", { class: "duration" }, spellShown(shownBetween(journey.departure, journey.arrival)))),
    html("span", { class: "timeline", style: { "--share": journey.duration / longest || 1 } }, steps.map(segment)),
    html("span", { class: "facts" },
      rides.length
        ? [html("strong", {}, transfers), timeSpent(steps)]
        : html("strong", { class: "action" }, icon(mainLeg.mode), `${STREET_MODES[mainLeg.mode].verb} all the way`),
      journeyTags(journey), price(journey)),
  ];
}
