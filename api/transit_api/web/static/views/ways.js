// The distinct ways between two places.

import { parametersOf } from "../address.js";
import { ask } from "../api.js";
import { html } from "../dom.js";
import { icon } from "../icons.js";
import { journeyCards } from "../journey/cards.js";
import { journeySummary, recommendedTag, timeSpan } from "../journey/summary.js";
import { badge } from "../lines.js";
import { spellDay, spellDuration } from "../times.js";
import { counted } from "../words.js";
import { reasonNotice } from "./notices.js";

const waySummary = ({ routes, duration, headway, journey }) => [
  html("span", { class: "headline" },
    html("span", { class: "sequence" }, routes.map((route, index) => [index > 0 && icon("onward"), badge(route)])),
    html("span", { class: "duration" }, spellDuration(duration))),
  html("span", { class: "facts" },
    html("strong", {}, headway ? `About every ${spellDuration(headway)}` : "Runs once"), recommendedTag(journey)),
  html("span", { class: "facts" }, html("span", {}, `Best: ${spellDay(journey.departure)}, `, timeSpan(journey))),
];

export async function waysView(query, { signal, draw }) {
  const { ways, direct, reason } = await ask("ways", { ...parametersOf(query), fallbacks: true }, signal);
  const journeys = [...ways.map((way) => way.journey), direct].filter(Boolean);
  const summary = (journey, index) => (ways[index] ? waySummary(ways[index]) : journeySummary(journey, journey.duration));
  const { cards, scene } = journeyCards(journeys, summary, query, draw);
  const status = reason?.message ?? `${counted(journeys.length, "way")} to go`;
  return {
    content: [reason ? reasonNotice(reason, query) : html("h2", { class: "heading" }, status), cards],
    status,
    scene,
  };
}
