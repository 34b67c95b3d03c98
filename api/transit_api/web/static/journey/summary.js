// A journey at a glance: its times, and a timeline in the lines' colours.

import { html, unseen } from "../dom.js";
import { icon } from "../icons.js";
import { badge, nameOf, paint } from "../lines.js";
import { delayTag } from "../live.js";
import { clockOf, daysBetween, offsetOf, shownBetween, spellDuration } from "../times.js";
import { counted } from "../words.js";
import { isRide, stepsOf } from "./steps.js";

/** A clock time, marked where its day or its zone is not that of `start`. */
export function clockAfter(start, time) {
  const days = daysBetween(start, time);
  return html("time", { datetime: time }, clockOf(time),
    days && html("sup", {}, `${days > 0 ? "+" : ""}${days}`, unseen(" day")),
    offsetOf(time) !== offsetOf(start) && html("small", {}, ` UTC${offsetOf(time)}`));
}

export const timeSpan = ({ departure, arrival }) => [clockOf(departure), " – ", clockAfter(departure, arrival)];

export const recommendedTag = (journey) => journey.recommended && html("span", { class: "tag best" }, "Recommended");

function segment({ kind, seconds, leg }) {
  const letters = kind === "ride" ? nameOf(leg.route).length : 0;
  const style = { "--seconds": seconds, "--letters": letters, ...(isRide(leg) ? paint(leg.route) : {}) };
  const title = `${{ ride: "Ride", walk: "Walk", wait: "Wait", seated: "Stay on board" }[kind]} ${spellDuration(seconds)}`;
  return html("span", { class: `segment ${kind}`, style, title }, kind === "ride" && badge(leg.route, { withIcon: letters <= 3 }));
}

/** `longest` is the duration that fills the width, so that the timelines of a page can be compared. */
export function journeySummary(journey, longest) {
  const { cost, legs } = journey;
  const rides = legs.filter(isRide);
  const live = rides.find((ride) => ride.realtime);
  const spent = (kind, seconds) =>
    seconds > 0 && html("span", { class: `spent ${kind}` }, `${spellDuration(seconds)} ${kind}`, unseen(", "));
  const transfers = journey.transfers ? counted(journey.transfers, "transfer") : "Direct";
  const tags = [
    live && delayTag(live.departure, live.scheduled_departure),
    rides.some((ride) => ride.alerts.length) && html("span", { class: "tag warning" }, icon("alert"), "Alert"),
  ].filter(Boolean);
  return [
    html("span", { class: "headline" },
      html("span", { class: "span" }, rides.some((ride) => ride.approximate) && "~", timeSpan(journey)),
      recommendedTag(journey),
      html("span", { class: "duration" }, spellDuration(shownBetween(journey.departure, journey.arrival)))),
    html("span", { class: "timeline", style: { "--share": journey.duration / longest || 1 } }, stepsOf(journey).map(segment)),
    html("span", { class: "facts" },
      html("strong", {}, rides.length ? transfers : "Walk all the way"),
      spent("walk", cost.walking), spent("wait", cost.transfer_wait), tags),
  ];
}
