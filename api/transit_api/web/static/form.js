// The form shows the address's query, and writes each change back to it.

import { currentQuery, go, link, originName, PARAMETERS, viewOf } from "./address.js";
import { byId, html, put, unseen } from "./dom.js";
import { icon } from "./icons.js";
import { MODES } from "./lines.js";
import { PlaceField } from "./place-field.js";
import { arrivesBy, TimeFields } from "./time-fields.js";
import { spellDuration } from "./times.js";

const DEFAULTS = { prefer: "balanced", wheelchair: "false", within: "3600" };
const WITHIN_MINUTES = [15, 30, 45, 60, 90, 120];
const WITH_CONTROLS = ["from", "stop", "to", "time", "arrive_by", "modes", "cursor", "count", ...Object.keys(DEFAULTS)];

export class Form {
  #network;
  #origin = new PlaceField(byId("from"), () => this.#commit());
  #destination = new PlaceField(byId("to"), () => this.#commit());
  #time;

  constructor(network) {
    this.#network = network;
    this.#time = new TimeFields(network, () => this.#commit());
    for (const [name, usual] of Object.entries(DEFAULTS)) {
      byId(name).addEventListener("change", ({ target }) => this.#commit({ [name]: target.value !== usual && target.value }));
    }
    byId("modes").append(...network.modes.map((mode) =>
      html("label", { class: "chip" }, html("input", { type: "checkbox", value: mode }), MODES[mode].name)));
    byId("modes").addEventListener("change", ({ target }) => this.#modeChanged(target));
    put(byId("swap"), icon("swap")).addEventListener("click", () => this.#swap());
    byId("show-options").addEventListener("click", ({ currentTarget }) => {
      byId("options").hidden = !byId("options").hidden;
      currentTarget.ariaExpanded = !byId("options").hidden;
    });
    byId("query").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
    });
  }

  show(query, { origin, destination }) {
    const taken = PARAMETERS[viewOf(query)];
    for (const part of byId("query").querySelectorAll("[data-for]")) part.hidden = !taken.includes(part.dataset.for);
    byId("from").labels[0].textContent = originName(query) === "stop" ? "Stop" : "From";
    this.#origin.show(origin);
    this.#destination.show(destination);
    this.#time.show(query, (arrivesBy(query) ? destination : origin)?.timezone ?? this.#network.zone);
    showOptions(query, taken);
    showExtras(query, taken);
    byId("query").inert = false;
  }

  async #commit(changes = {}) {
    if (!this.#time.check()) return;
    const [origin, to] = await Promise.all([this.#origin.value(), this.#destination.value()]);
    const query = currentQuery();
    const time = query.time ?? this.#network.defaultTime;
    go({ [originName(query)]: origin, to, time, ...this.#time.takeChanges(), ...changes });
  }

  async #submit() {
    await this.#commit();
    [byId("from"), byId("to")].find((input) => !input.value && input.offsetParent)?.focus();
  }

  async #swap() {
    const [to, from] = await Promise.all([this.#origin.value(), this.#destination.value()]);
    await this.#commit({ from, to });
  }

  #modeChanged(box) {
    const modes = modeBoxes().filter(({ checked }) => checked).map(({ value }) => value);
    // To the API no modes means all of them, so the last one stays on.
    if (modes.length) this.#commit({ modes: modes.length < this.#network.modes.length && modes.join(",") });
    else box.checked = true;
  }
}

const modeBoxes = () => [...byId("modes").querySelectorAll("input")];

function showOptions(query, taken) {
  const spans = new Set([...WITHIN_MINUTES.map((minutes) => 60 * minutes), Number(query.within)].filter(Boolean));
  put(byId("within"), [...spans].sort((one, other) => one - other)
    .map((value) => html("option", { value }, `Within ${spellDuration(value)}`)));
  for (const [name, usual] of Object.entries(DEFAULTS)) byId(name).value = query[name] ?? usual;
  for (const box of modeBoxes()) box.checked = query.modes?.split(/\s*,\s*/).includes(box.value) ?? true;
  const inUse = ["modes", "wheelchair"].filter((name) => taken.includes(name) && query[name] && query[name] !== "false");
  put(byId("show-options"), "Options", inUse.length && html("span", { class: "count" }, `${inUse.length}`, unseen(" in use")));
}

/** A link may hold parameters that have no control. They apply, so they must be seen. */
function showExtras(query, taken) {
  put(byId("extras"), taken.filter((name) => query[name] && !WITH_CONTROLS.includes(name)).map((name) =>
    link({ [name]: null }, { class: "chip" }, unseen("Remove "), `${name}=${query[name]}`, icon("close"))));
}
