// What live data adds to a leg or a board: delays and alerts.

import { html, outsideLink } from "./dom.js";
import { icon } from "./icons.js";
import { shownBetween, spellDuration } from "./times.js";

const MOST_UNFOLDED = 2;

/** How a live time differs from the timetable's, which a run that only live data knows does not have. */
export function delayTag(time, scheduled) {
  const delay = scheduled ? shownBetween(scheduled, time) : null;
  const text = delay ? `${spellDuration(Math.abs(delay))} ${delay > 0 ? "late" : "early"}` : scheduled ? "On time" : "Live";
  return html("span", { class: delay ? "tag bad" : "tag good" }, icon("live"), text);
}

const alertNote = ({ header, description, url }) =>
  html("div", { class: "alert" }, icon("alert"),
    html("div", { dir: "auto" }, html("strong", {}, outsideLink(url, header)), description && html("p", {}, description)));

/** Many alerts are folded away, or they would push the times out of sight. */
export function alertNotes(alerts) {
  const notes = alerts.map(alertNote);
  if (notes.length <= MOST_UNFOLDED) return notes;
  return html("details", { class: "alerts" }, html("summary", {}, `${notes.length} alerts`), notes);
}
