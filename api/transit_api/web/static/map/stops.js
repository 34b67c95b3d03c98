// The busiest stops in view, and as many names as fit.

import { ask, doWithout, latestOnly } from "../api.js";
import { html } from "../dom.js";

const MOST_STOPS = 250;
const MOST_NAMES = 70;
const MOST_NAMES_IN_A_CROWD = 14;
const NAME = { letter: 6.4, height: 15, gap: 9 }; // pixels

export class StopLayer {
  /** The network's stops that have a dot. */
  visible = [];
  #map;
  #renderer = L.canvas({ pane: "stops" });
  #layers;
  #inView = { stops: [], more: false };
  #featured = { major: [], minor: [], alone: false };
  #newSignal = latestOnly();

  constructor(map) {
    this.#map = map;
    this.#layers = L.layerGroup().addTo(map);
    map.on("moveend", () => this.#load());
    map.on("zoomend", () => this.#draw());
    this.#load();
  }

  /** Name these stops before any others or, if `alone`, instead of them. */
  feature(major, minor, alone) {
    this.#featured = { major, minor, alone };
    this.#draw();
  }

  async #load() {
    const view = this.#map.getBounds();
    const within = (value, limit) => Math.max(-limit, Math.min(limit, value)).toFixed(5);
    const bbox = [within(view.getWest(), 180), within(view.getSouth(), 90), within(view.getEast(), 180), within(view.getNorth(), 90)];
    const answer = await ask("stops", { bbox: bbox.join(","), count: MOST_STOPS }, this.#newSignal()).catch(doWithout);
    if (!answer) return;
    this.#inView = answer;
    this.#draw();
  }

  #draw() {
    const { stops, more } = this.#inView;
    const { major, minor, alone } = this.#featured;
    const names = this.#place([...major, ...minor, ...(alone ? [] : stops)], major.length + (more ? MOST_NAMES_IN_A_CROWD : MOST_NAMES));
    this.visible = more ? stops.filter((stop) => names.has(stop)) : stops;
    this.#layers.clearLayers();
    const style = { radius: 3.5, color: "#334155", weight: 1.5, fillColor: "#fff", fillOpacity: 1 };
    for (const { lat, lon } of this.visible) {
      this.#layers.addLayer(L.circleMarker([lat, lon], { ...style, renderer: this.#renderer, interactive: false }));
    }
    for (const [stop, side] of names) {
      const icon = L.divIcon({
        className: `name ${side} ${major.includes(stop) ? "major" : ""}`, html: html("bdi", {}, stop.name), iconSize: [0, 0],
      });
      this.#layers.addLayer(L.marker([stop.lat, stop.lon], { icon, pane: "names", interactive: false, keyboard: false }));
    }
  }

  /** For each stop whose name fits in the view without covering an earlier one: the side that it goes on. */
  #place(stops, most) {
    const view = L.bounds([0, 0], this.#map.getSize());
    const [sides, boxes, written] = [new Map(), [], new Set()];
    for (const stop of stops) {
      if (sides.size === most) break;
      if (written.has(stop.name)) continue;
      const { x, y } = this.#map.latLngToContainerPoint([stop.lat, stop.lon]);
      const width = 2 * NAME.gap + NAME.letter * stop.name.length;
      for (const [side, direction] of [["right", 1], ["left", -1]]) {
        const box = L.bounds([x - direction * NAME.gap, y - NAME.height / 1.6], [x + direction * width, y + NAME.height / 1.6]);
        if (!view.contains(box) || boxes.some((other) => other.intersects(box))) continue;
        sides.set(stop, side);
        boxes.push(box);
        written.add(stop.name);
        break;
      }
    }
    return sides;
  }
}
