// What lies under every scene: tiles if there are any, and the network's own lines.

import { ask } from "../api.js";
import { html, outsideLink } from "../dom.js";
import { strokeOf } from "../lines.js";
import { decode } from "./polyline.js";

const MANY_LINES = 60;
const isBus = (route) => route.mode === "bus" || route.mode === "trolleybus";

export function addTiles(map, { tileUrl, attribution }) {
  const terms = attribution.includes("OpenStreetMap") ? "https://www.openstreetmap.org/copyright" : null;
  // Leaflet takes the attribution as markup.
  L.tileLayer(tileUrl, { maxZoom: 19, attribution: html("span", {}, outsideLink(terms, attribution)).innerHTML }).addTo(map);
}

/** Returns the paths that names should keep off: none where lines are everywhere. */
export async function drawNetwork(map) {
  const { routes } = await ask("routes", { shapes: true, count: 10000 });
  const renderer = L.canvas({ pane: "network", padding: 0.3 });
  const crowded = routes.length > MANY_LINES;
  const busStyle = crowded ? { weight: 1, opacity: 0.4 } : { weight: 2.5, opacity: 0.85 };
  const drawn = routes.sort((one, other) => isBus(other) - isBus(one)).flatMap((route) => {
    const style = isBus(route) ? busStyle : { weight: crowded ? 2.5 : 4 };
    const paths = route.shapes.map(decode);
    L.polyline(paths, { ...style, color: strokeOf(route), renderer, interactive: false }).addTo(map);
    return paths;
  });
  return crowded ? [] : drawn;
}
