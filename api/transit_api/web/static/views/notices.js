// What stands in place of results: the reason for none, or a failure.

import { link } from "../address.js";
import { ApiError } from "../api.js";
import { html } from "../dom.js";
import { alertNotes } from "../live.js";
import { covers } from "../network.js";
import { arrivesBy } from "../time-fields.js";
import { clockOf, dateOf, localTime, spellDate, spellDay, timeIn } from "../times.js";
import { sentence } from "../words.js";

const LONG_WALK = "5000"; // metres
const NO_FILTERS = { modes: null, wheelchair: null, bikes: null, exclude_routes: null, exclude_agencies: null, via: null };

export const notice = (title, text, ...actions) =>
  html("div", { class: "notice" }, html("h2", {}, title), html("p", {}, text), actions);

const offer = (changes, text) => link(changes, { class: "button primary" }, text);

function remedy(reason, query) {
  if (reason.next_time) {
    const verb = arrivesBy(query) ? "Arrive" : "Leave";
    return offer({ time: reason.next_time }, `${verb} ${spellDay(reason.next_time)} at ${clockOf(reason.next_time)}`);
  }
  if (reason.code === "outside_timetable") {
    const date = (query.time ?? new Date().toISOString()) > reason.valid_until ? reason.valid_until : reason.valid_from;
    return offer({ time: `${date}T${query.time?.match(/\d\d:\d\d/)?.[0] ?? "08:00"}` }, `Try ${spellDate(date)}`);
  }
  if (reason.code === "filtered_out") return offer(NO_FILTERS, "Search without filters");
  if (reason.code === "too_many_transfers" && query.max_transfers) return offer({ max_transfers: null }, "Allow more transfers");
  if (reason.code.startsWith("no_stops_near") && !(Number(query.max_walk) >= LONG_WALK)) {
    return offer({ max_walk: LONG_WALK }, "Allow a longer walk");
  }
  return null;
}

export const reasonNotice = (reason, query) =>
  notice(reason.code === "walking_is_faster" ? "Best to walk" : "No journey found", reason.message, remedy(reason, query));

/** The API answers from the feeds that are left, and does not say that others have run out. */
export function lapsedFeeds(query, { feeds, zone }) {
  const date = dateOf(query.time ? localTime(query.time, zone) : timeIn(zone));
  const lapsed = feeds.filter((feed) => !covers(feed, date)).map((feed) => feed.name);
  if (!Date.parse(date) || !lapsed.length) return null;
  return alertNotes([{ header: `No timetable for ${spellDate(date)}`, description: lapsed.join(", ") }]);
}

export const loadingView = (error) => ({
  content: notice("Starting up", `${sentence(error.message)}. This page will carry on by itself.`),
  status: "Starting up",
});

export function failureView(error, retry) {
  if (!(error instanceof ApiError)) reportError(error);
  const refused = [404, 422].includes(error.status);
  const title = refused ? "Check your search" : "Something went wrong";
  const again = !refused && html("button", { class: "primary", "data-key": "retry", onclick: retry }, "Try again");
  return { content: notice(title, refused ? error.message : sentence(error.message), again), status: `${title}. ${error.message}` };
}
