// What a click on the map offers.

import { currentQuery, link, toView, viewOf } from "../address.js";
import { html } from "../dom.js";
import { badges } from "../lines.js";
import { pointValue } from "../places.js";
import { spellDuration } from "../times.js";
import { counted } from "../words.js";

export function openPopup(map, position, stop) {
  const value = stop?.id ?? pointValue(position.wrap());
  const view = viewOf(currentQuery());
  const offer = (changes, text) => link(changes, { class: "button" }, text);
  const content = html("div", { class: "offers" },
    html("strong", { dir: "auto" }, stop?.name ?? value.replace(",", ", ")),
    stop?.routes && badges(stop.routes, 8),
    stop?.duration > 0 &&
      html("span", {}, `${spellDuration(stop.duration)} · ${stop.rides ? counted(stop.transfers, "transfer") : "on foot"}`),
    offer(toView(view === "departures" ? "plan" : view, value), "From here"),
    offer({ ...toView(view === "ways" ? view : "plan"), to: value }, "To here"),
    offer(toView("departures", value), "Departures"),
    offer(toView("reach", value), "Reach"));
  L.popup({ minWidth: 210, maxWidth: 240 }).setLatLng(stop ? [stop.lat, stop.lon] : position).setContent(content).openOn(map);
}
