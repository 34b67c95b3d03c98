// Until the query is complete: what to do, and what the server holds.

import { link, originName, PARAMETERS, viewOf } from "../address.js";
import { html } from "../dom.js";
import { badge } from "../lines.js";
import { spellDate } from "../times.js";
import { counted } from "../words.js";
import { notice } from "./notices.js";

const MOST_LINES = 30; // A longer list is no key to the map.
const PROMPTS = {
  plan: ["Where to?", "Type two stops, or click the map."],
  ways: ["Compare the ways", "Choose two places to see which lines link them, and how often."],
  departures: ["What leaves next?", "Type a stop, or click one on the map."],
  reach: ["How far can you get?", "Choose a place to colour the map by travel time."],
};

function example(query) {
  const [changes, text] = PARAMETERS[viewOf(query)].includes("to")
    ? [{ from: "Harbour Gate", to: "University" }, "Harbour Gate to University"]
    : [{ [originName(query)]: "Central Station" }, "Central Station"];
  return link(changes, { class: "button primary" }, `Try ${text}`);
}

const feedRow = (feed) =>
  html("li", {},
    html("strong", {}, feed.name),
    html("span", {}, `${spellDate(feed.first_date)} – ${spellDate(feed.last_date)}`),
    html("small", {}, [counted(feed.routes, "line"), counted(feed.stops, "stop"), counted(feed.trips, "trip")].join(" · ")));

export function welcomeView(query, { isDemo, feeds, routes }) {
  const content = [
    notice(...PROMPTS[viewOf(query)], isDemo && example(query)),
    routes.length <= MOST_LINES && [
      html("h2", { class: "heading" }, "Lines"),
      html("ul", { class: "sheet key" }, routes.map((route) =>
        html("li", {}, badge(route), route.short_name && html("bdi", {}, route.long_name)))),
    ],
    html("h2", { class: "heading" }, "Timetables"),
    html("ul", { class: "sheet feeds" }, feeds.map(feedRow)),
  ];
  return { content, status: "" };
}
