import { byId, put } from "./dom.js";

/**
 * Replace the results. If they had the focus, it moves to the new control with the same `data-key`.
 * They are shown from the top, unless that control has `data-extends`.
 */
export function showResults({ content, status }) {
  const results = byId("results");
  const focused = results.contains(document.activeElement) ? document.activeElement : null;
  const byKeyboard = focused?.matches(":focus-visible");
  put(results, content);
  results.ariaBusy = false;
  byId("status").textContent = status;
  if (!focused?.dataset.extends) {
    results.scrollTop = 0;
    if (focused) results.firstElementChild.scrollIntoView({ block: "nearest" });
  }
  if (focused) (results.querySelector(`[data-key="${focused.dataset.key}"]`) ?? results).focus({ preventScroll: !byKeyboard });
}
