// A page of journeys.

import { link, parametersOf } from "../address.js";
import { ask } from "../api.js";
import { html } from "../dom.js";
import { icon } from "../icons.js";
import { journeyCards } from "../journey/cards.js";
import { journeySummary } from "../journey/summary.js";
import { dateOf, spellDay } from "../times.js";
import { counted } from "../words.js";
import { reasonNotice } from "./notices.js";

const pager = (cursor, text, arrow) =>
  cursor && link({ cursor }, { class: "pager", "data-key": text }, icon(arrow), text);

export async function planView(query, { signal, draw }) {
  const plan = await ask("plan", { ...parametersOf(query), fallbacks: true }, signal);
  const journeys = [...plan.journeys, plan.direct].filter(Boolean);
  const longest = Math.max(...journeys.map((journey) => journey.duration));
  const { cards, scene } = journeyCards(journeys, (journey) => journeySummary(journey, longest), query, draw);

  const dates = journeys.map((journey) => dateOf(journey.departure));
  const list = cards.map((card, index) => [
    dates[index] !== dates[index - 1] && html("div", { class: "heading" },
      html("h2", {}, spellDay(dates[index])), index === 0 && pager(plan.previous, "Earlier", "up")),
    card,
  ]);
  return {
    content: [plan.reason && reasonNotice(plan.reason, query), list, pager(plan.next, "Later", "down")],
    status: plan.reason?.message ?? counted(journeys.length, "journey"),
    scene,
  };
}
