// The map and the diagram beside the results. The rest of the page works whether or not Leaflet loads.
//
// A scene has the query's `ends`, and perhaps a `journey`, a `trip` or a `reach`.

import { byId, html, put } from "./dom.js";
import { spaceTimeDiagram } from "./journey/space-time.js";
import { loadLeaflet } from "./map/leaflet.js";
import { TransitMap } from "./map/map.js";

export class Stage {
  #map = null;
  #scene = { ends: [] };

  constructor(network) {
    const settings = JSON.parse(document.querySelector("meta[name=map-settings]").content);
    loadLeaflet(settings.leaflet).then(
      () => {
        this.#map = new TransitMap(byId("map"), network, settings);
        this.#map.show(this.#scene);
      },
      () => put(byId("map"), html("p", { class: "no-map" }, "The map could not be loaded. Planning still works.")),
    );
  }

  show(scene) {
    this.#scene = scene;
    const diagram = byId("diagram");
    diagram.hidden = !scene.journey;
    diagram.querySelector(".space-time")?.remove();
    if (scene.journey) diagram.append(spaceTimeDiagram(scene.journey));
    this.#map?.show(scene);
  }
}
