import { html } from "../dom.js";

const load = (tag, attributes) => new Promise((onload, onerror) =>
  document.head.prepend(html(tag, { ...attributes, crossorigin: "anonymous", onload, onerror })));

/** Sets the global `L`. Tags in the HTML would make the whole page wait for a slow CDN. */
export const loadLeaflet = ({ script, style }) =>
  Promise.all([load("script", script), load("link", { rel: "stylesheet", ...style })]);
