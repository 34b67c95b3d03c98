// The address holds the page's whole state: the API's parameters, plus `view` and the open `journey`.

import { html } from "./dom.js";

const TRAVEL = [
  "from", "time", "modes", "wheelchair", "bikes", "max_transfers", "min_transfer", "extra_transfer", "max_walk",
  "max_transfer_walk", "walk_speed", "exclude_routes", "exclude_agencies", "realtime",
];
const WAYS = [...TRAVEL, "to", "arrive_by", "prefer", "weights", "via", "horizon", "count"];

/** What each view passes on to the API path of its name. */
export const PARAMETERS = {
  plan: [...WAYS, "window", "cursor"],
  ways: WAYS,
  departures: ["stop", "time", "modes", "count", "routes", "exclude_routes", "realtime"],
  reach: [...TRAVEL, "within"],
};
const KNOWN = new Set(["view", "journey", ...Object.values(PARAMETERS).flat()]);

export const viewOf = (query) => (Object.hasOwn(PARAMETERS, query.view) ? query.view : "plan");

export const parametersOf = (query) =>
  Object.fromEntries(PARAMETERS[viewOf(query)].map((name) => [name, query[name]]));

/** The parameter that the form's first field fills. */
export const originName = (query) => (viewOf(query) === "departures" ? "stop" : "from");

/** Unknown names are dropped, because links pick up tracking parameters as they are shared. */
export const currentQuery = () =>
  Object.fromEntries([...new URLSearchParams(location.search)].filter(([name, value]) => KNOWN.has(name) && value));

function addressWith(changes) {
  const query = { ...currentQuery(), cursor: null, journey: null, ...changes };
  const search = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  return location.pathname + (search && `?${search.replaceAll("%3A", ":").replaceAll("%2C", ",")}`);
}

/** The changes that lead to another view of the same origin. */
export function toView(view, origin = currentQuery()[originName(currentQuery())]) {
  return { view: view === "plan" ? null : view, count: null, from: null, stop: null, [originName({ view })]: origin };
}

/** Change the query, and show the answer from its first page. */
export function go(changes) {
  const address = addressWith(changes);
  if (address !== location.pathname + location.search) history.pushState(null, "", address);
  dispatchEvent(new Event("querychange"));
}

/** Note which journey is open, with no new step for the back button. */
export function noteJourney(journey) {
  history.replaceState(null, "", addressWith({ cursor: currentQuery().cursor, journey }));
}

/** A real link, so that it can be copied or opened in a new tab. */
export function link(changes, attributes, ...children) {
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(changes);
  }
  return html("a", { href: addressWith(changes), onclick, ...attributes }, children);
}
