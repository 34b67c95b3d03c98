// A stop's board. Choosing a departure draws its run.

import { link, parametersOf } from "../address.js";
import { ask, doWithout, latestOnly } from "../api.js";
import { html } from "../dom.js";
import { icon } from "../icons.js";
import { badge } from "../lines.js";
import { alertNotes, delayTag } from "../live.js";
import { isPoint } from "../places.js";
import { clockOf, dateOf, spellDay } from "../times.js";
import { counted, spellPlatform } from "../words.js";
import { notice } from "./notices.js";

const PAGE = 20;
const MOST = 1000;

function row(run, onclick) {
  const state = run.cancelled
    ? html("span", { class: "tag bad" }, run.trip_cancelled ? "Cancelled" : "Does not stop")
    : run.realtime && delayTag(run.departure, run.scheduled_departure);
  return html("li", {},
    html("button", { class: "departure", "aria-pressed": false, onclick },
      html(run.cancelled ? "s" : "strong", {}, run.approximate && "~", clockOf(run.departure)),
      badge(run.route),
      html("span", { class: "headsign" }, html("bdi", {}, run.headsign ?? run.destination.name), " ", state),
      run.platform && html("small", {}, spellPlatform(run.platform))));
}

/** The ids of a whole place. For a point on the map, that is the nearest one. */
async function membersOf(place, signal) {
  if (!isPoint(place.value)) return place.members ?? place.value;
  return (await ask("stops", { near: place.value, count: 1 }, signal)).stops[0]?.members;
}

export async function departuresView(query, { origin, signal, draw }) {
  const count = query.count ?? PAGE;
  const board = await ask("departures", { ...parametersOf(query), stop: await membersOf(origin, signal), count }, signal);
  const { departures, stops: [stop] } = board;
  const newSignal = latestOnly();

  async function drawRun(run, button) {
    for (const other of button.closest("section").querySelectorAll(".departure")) other.ariaPressed = other === button;
    const parameters = { id: run.trip_id, date: run.service_date, start_time: run.start_time };
    const trip = await ask("trip", parameters, AbortSignal.any([signal, newSignal()])).catch(doWithout);
    if (trip) draw({ trip });
  }

  const alerts = [...board.alerts, ...departures.flatMap((run) => run.alerts)];
  const days = [...Map.groupBy(departures, (run) => dateOf(run.departure))].map(([date, runs]) => [
    html("h2", { class: "heading" }, html("bdi", {}, stop.name), html("span", {}, spellDay(date))),
    html("ul", { class: "sheet" }, runs.map((run) => row(run, (event) => drawRun(run, event.currentTarget)))),
  ]);
  const more = departures.length >= count && count < MOST &&
    link({ count: Math.min(MOST, Number(count) + PAGE) }, { class: "pager", "data-key": "more", "data-extends": true }, icon("down"), "More");
  return {
    content: [
      alertNotes([...new Map(alerts.map((alert) => [alert.id, alert])).values()]),
      days.length ? days : notice("No departures", `Nothing leaves ${stop.name} in the week from ${spellDay(board.time)}.`),
      more,
    ],
    status: counted(departures.length, "departure"),
  };
}
