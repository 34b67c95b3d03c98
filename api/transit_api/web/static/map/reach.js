// A disc for each stop in reach. They are painted on tiles, since a layer each is too slow for a large city.

import { html } from "../dom.js";

const TILE = 256; // pixels
const EQUATOR = 40_075_000; // metres
const DISC = { metres: 260, leastPixels: 4, mostPixels: 40 };

export function reachLayer(map, bands) {
  // The nearest band is painted last, on top.
  const projected = bands.toReversed().map(({ color, stops }) =>
    ({ color, points: stops.map(({ lat, lon }) => map.project([lat, lon], 0)) }));
  const { lat } = bands.find((band) => band.stops.length).stops[0];
  const metresPerPixel = (EQUATOR * Math.cos((lat * Math.PI) / 180)) / TILE; // at zoom 0

  function createTile({ x, y, z }) {
    const size = Math.round(TILE * devicePixelRatio);
    const tile = html("canvas", { width: size, height: size });
    const pen = tile.getContext("2d");
    pen.scale(size / TILE, size / TILE);
    const scale = 2 ** z;
    const radius = Math.min(DISC.mostPixels, Math.max(DISC.leastPixels, (DISC.metres * scale) / metresPerPixel));
    for (const { color, points } of projected) {
      pen.fillStyle = color;
      for (const point of points) {
        const [left, top] = [point.x * scale - x * TILE, point.y * scale - y * TILE];
        if (Math.min(left, top) < -radius || Math.max(left, top) > TILE + radius) continue;
        pen.beginPath();
        pen.arc(left, top, radius, 0, 2 * Math.PI);
        pen.fill();
      }
    }
    return tile;
  }

  const Discs = L.GridLayer.extend({ createTile });
  return new Discs({ pane: "reach", opacity: 0.8 });
}
