import { svg } from "./dom.js";

const PATHS = {
  walk: "M13 3.5v1M12.5 8l-1.5 6 3.5 3 .5 4M11 14l-3 7M7.5 12.5l1-3 4-1.5 2 3.5 3 1",
  wait: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 7v5l3 2",
  bus: "M6 4h12a2 2 0 0 1 2 2v12H4V6a2 2 0 0 1 2-2zM4 11h16M7 18v2.5M17 18v2.5M8 14.5h.1M16 14.5h.1",
  train: "M12 3c-4.5 0-7 3-7 8v2a5 5 0 0 0 5 5h4a5 5 0 0 0 5-5v-2c0-5-2.5-8-7-8zM5.5 9l6.5 3 6.5-3M9 18l-3 3M15 18l3 3",
  tram: "M9 6h6a3 3 0 0 1 3 3v10H6V9a3 3 0 0 1 3-3zM8 2.5h8M12 3v3M6 13h12M12 16h.1M9 19l-1 2.5M15 19l1 2.5",
  ferry: "M3 13l9-3 9 3-3 7H6zM6.5 11.5V6h11v5.5M12 3v3M12 10v10",
  lift: "M3 5l18-3M12 4v5M8 9h8a3 3 0 0 1 3 3v9H5v-9a3 3 0 0 1 3-3zM5 15h14",
  air: "M12 3v17M3 15l9-7 9 7M8.5 21l3.5-2 3.5 2",
  swap: "M8 19V5M4.5 8.5L8 5l3.5 3.5M16 5v14M12.5 15.5L16 19l3.5-3.5",
  up: "M6 15l6-6 6 6",
  down: "M6 9l6 6 6-6",
  onward: "M9 6l6 6-6 6",
  close: "M6 6l12 12M18 6L6 18",
  alert: "M12 4L2.5 20h19zM12 10v4M12 17h.1",
  live: "M5 19h.1M5 12a7 7 0 0 1 7 7M5 5a14 14 0 0 1 14 14",
};

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
