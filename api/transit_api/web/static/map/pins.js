import { currentQuery, go, originName } from "../address.js";
import { html } from "../dom.js";
import { pointValue } from "../places.js";

/** A marker for each end that is set. Dragging one changes the query. */
export function pins(ends) {
  return ends.flatMap((end, index) => {
    if (!end) return [];
    const icon = L.divIcon({
      className: index ? "pin destination" : "pin origin",
      html: html("span", {}, html("b", {}, "AB"[index])),
      iconSize: [28, 28],
      iconAnchor: [14, 38],
    });
    return L.marker([end.lat, end.lon], { icon, draggable: true, keyboard: false }).on("dragend", ({ target }) =>
      go({ [index ? "to" : originName(currentQuery())]: pointValue(target.getLatLng().wrap()) }));
  });
}
