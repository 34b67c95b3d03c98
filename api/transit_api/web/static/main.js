// Puts the page together: each change of address fills the form, the results and the stage.

import { currentQuery, link, originName, PARAMETERS, toView, viewOf } from "./address.js";
import { latestOnly } from "./api.js";
import { byId, put } from "./dom.js";
import { Form } from "./form.js";
import { loadNetwork } from "./network.js";
import { describe } from "./places.js";
import { showResults } from "./results.js";
import { Stage } from "./stage.js";
import { departuresView } from "./views/departures.js";
import { failureView, lapsedFeeds, loadingView } from "./views/notices.js";
import { planView } from "./views/plan.js";
import { reachView } from "./views/reach.js";
import { waysView } from "./views/ways.js";
import { welcomeView } from "./views/welcome.js";

// A view takes the query and returns `content`, a `status` to announce and perhaps a `scene` for the stage.
const VIEWS = {
  plan: { title: "Journeys", answer: planView },
  ways: { title: "Ways", answer: waysView },
  departures: { title: "Departures", answer: departuresView },
  reach: { title: "Reach", answer: reachView },
};
const RETRY_PAUSE = 2000; // milliseconds
const newSignal = latestOnly();

function showTabs() {
  const hadFocus = byId("views").contains(document.activeElement);
  put(byId("views"), Object.entries(VIEWS).map(([view, { title }]) =>
    link(toView(view), { "aria-current": view === viewOf(currentQuery()) ? "page" : null }, title)));
  if (hadFocus) byId("views").querySelector("[aria-current]").focus();
}

async function showQuery(network, form, stage) {
  const signal = newSignal();
  const query = { time: network.defaultTime, ...currentQuery() };
  const { title, answer } = VIEWS[viewOf(query)];
  byId("results").ariaBusy = true;
  showTabs();

  const [origin, destination] = await Promise.all([describe(query[originName(query)], signal), describe(query.to, signal)]);
  if (signal.aborted) return;
  form.show(query, { origin, destination });
  const ends = PARAMETERS[viewOf(query)].includes("to") ? [origin, destination] : [origin];
  const complete = ends.every(Boolean);
  document.title = complete ? `${ends.map((end) => end.name).join(" to ")} · ${title} · Transit` : "Transit";

  const draw = (scene) => stage.show({ ends, ...scene });
  const shown = complete
    ? await answer(query, { origin, signal, draw }).catch((error) => signal.aborted || failureView(error, refresh))
    : welcomeView(query, network);
  if (signal.aborted) return;
  showResults({ ...shown, content: [complete && lapsedFeeds(query, network), shown.content] });
  draw(shown.scene);
}

const refresh = () => dispatchEvent(new Event("querychange"));

async function start() {
  let network;
  try {
    network = await loadNetwork();
  } catch (error) {
    if (error.status === 503) setTimeout(start, RETRY_PAUSE);
    return showResults(error.status === 503 ? loadingView(error) : failureView(error, () => location.reload()));
  }
  const [form, stage] = [new Form(network), new Stage(network)];
  addEventListener("querychange", () => showQuery(network, form, stage));
  addEventListener("popstate", refresh);
  refresh();
}

showTabs();
start();
