// What live data adds to a leg or a board: delays and alerts.

import { html, outsideLink } from "./dom.js";
import { icon } from "./icons.js";
import { shownBetween, spellDuration } from "./times.js";

/** How a live time differs from the timetable's, which a run that only live data knows does not have. */
export function delayTag(time, scheduled) {
  const delay = scheduled ? shownBetween(scheduled, time) : null;
  const text = delay ? `${spellDuration(Math.abs(delay))} ${delay > 0 ? "late" : "early"}` : scheduled ? "On time" : "Live";
  return html("span", { class: delay ? "tag bad" : "tag good" }, icon("live"), text);
}

export const alertNotes = (alerts) => alerts.map(({ header, description, url }) =>
  html("div", { class: "alert" }, icon("alert"),
    html("div", { dir: "auto" }, html("strong", {}, outsideLink(url, header)), description && html("p", {}, description))));
