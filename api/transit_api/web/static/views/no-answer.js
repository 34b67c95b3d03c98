// Why there is no journey, and a change to the search that has been tried and finds one.

import { arrivesBy, link, parametersOf, viewOf } from "../address.js";
import { ask, doWithout } from "../api.js";
import { clockOf, spellDay } from "../times.js";
import { sentence, withPlainDates } from "../words.js";
import { notice } from "./messages.js";

const LONG_WALK = 5000; // metres
const MOST_CHANGES = 3;
const FOR_THIS_TRIP = ["max_walk", "horizon", "max_transfers"];
const TITLES = { walking_is_faster: "Best to walk", same_place: "You are already there" };
const PHRASES = {
  modes: "use all modes",
  exclude_routes: "use all lines",
  exclude_agencies: "use all operators",
  exclude_stops: "use all stops",
  via: "go by any route",
  max_transfers: "allow more transfers",
  max_walk: "allow a longer walk",
  horizon: "allow a longer journey",
  wheelchair: "avoid known barriers only",
};

function phrase(name, value, query, stopNames) {
  if (name === "time") return `${arrivesBy(query) ? "arrive" : "leave"} ${spellDay(value)} at ${clockOf(value)}`;
  if (name === "bikes") return value ? "avoid only known bans on bikes" : "leave the bike behind";
  if (name === "from" || name === "to") return `${name === "from" ? "start at" : "go to"} ${stopNames[value]}`;
  return PHRASES[name];
}

/** The change to try next. The API's own advice never drops a wheelchair, and neither does this. */
function nextChange({ code, retry, nearest_stop: nearest, distance, valid_from: first, valid_until: last }, query) {
  if (Object.keys(retry).length) return retry;
  if (code === "outside_timetable") {
    const isTooLate = (query.time ?? new Date().toISOString()) > last;
    return { time: `${isTooLate ? last : first}T${query.time?.match(/\d\d:\d\d/)?.[0] ?? "08:00"}` };
  }
  if (!code.startsWith("no_stops_near") || !nearest) return null;
  const mode = query[code.endsWith("origin") ? "access" : "egress"] ?? "walk";
  if (mode === "walk" && distance <= LONG_WALK && !(query.max_walk >= LONG_WALK)) return { max_walk: String(LONG_WALK) };
  return { [code.endsWith("origin") ? "from" : "to"]: nearest.id };
}

const isAnswered = (answer) => (answer.reason ? answer.reason.code === "walking_is_faster" : true);

/** One obstacle may hide another, so changes add up until a search succeeds. */
async function remedy(reason, query, signal) {
  const [changes, stopNames] = [{}, {}];
  for (let tries = 0; tries < MOST_CHANGES; tries++) {
    const change = nextChange(reason, { ...query, ...changes });
    if (!change) break;
    Object.assign(changes, change);
    if (reason.nearest_stop) stopNames[reason.nearest_stop.id] = reason.nearest_stop.name;
    const answer = await ask(viewOf(query), parametersOf({ ...query, cursor: null, ...changes }), signal).catch(doWithout);
    if (!answer) break;
    if (isAnswered(answer)) return offer(changes, query, stopNames);
    reason = answer.reason;
  }
  return null;
}

function offer(changes, query, stopNames) {
  const phrases = Object.entries(changes).map(([name, value]) => phrase(name, value, query, stopNames)).filter(Boolean);
  const once = FOR_THIS_TRIP.filter((name) => changes[name] || query.once?.split(",").includes(name)).join(",");
  return link({ ...changes, once }, { class: "button primary" }, sentence(phrases.join(" and ") || "search again"));
}

export async function reasonNotice(reason, query, signal, title = "No journey found") {
  return notice(TITLES[reason.code] ?? title, withPlainDates(reason.message), await remedy(reason, query, signal));
}
