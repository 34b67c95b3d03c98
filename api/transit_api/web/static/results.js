import { byId, put } from "./dom.js";

/** Replace the results. The focus moves to the control with the same `data-key`, or else to their start. */
export function showResults({ content, status }) {
  const results = byId("results");
  const focused = results.contains(document.activeElement) && document.activeElement;
  put(results, content);
  results.ariaBusy = false;
  results.scrollTop = 0;
  byId("status").textContent = status;
  if (focused) (results.querySelector(`[data-key="${focused.dataset.key}"]`) ?? results).focus();
}
