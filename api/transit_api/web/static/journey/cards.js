// A list of journeys, of which one is on the map and may be open.

import { noteJourney } from "../address.js";
import { html, put } from "../dom.js";
import { journeyDetails } from "./details.js";

/** Returns a card for each journey, and the first scene. */
export function journeyCards(journeys, summarize, query, draw) {
  let open = journeys[query.journey - 1];
  let chosen = open ?? journeys.find((journey) => journey.recommended) ?? journeys[0];

  const cards = journeys.map((journey, index) =>
    html("article", { class: "card" },
      html("button", { class: "summary", onclick: () => toggle(journey, index) }, summarize(journey, index)),
      html("div")));

  function update() {
    cards.forEach((card, index) => {
      const journey = journeys[index];
      card.classList.toggle("chosen", journey === chosen);
      card.firstChild.ariaExpanded = journey === open;
      put(card.lastChild, journey === open && journeyDetails(journey, query));
    });
  }

  function toggle(journey, index) {
    open = journey === open ? null : journey;
    noteJourney(open && index + 1);
    if (journey !== chosen) draw({ journey });
    chosen = journey;
    update();
    cards[index].scrollIntoView({ block: "nearest" });
  }

  update();
  return { cards, scene: { journey: chosen } };
}
