// For the operator: each feed's validity, trips and findings, the street maps, and the sources of live data.

import { ask, doWithout } from "../api.js";
import { html, outsideLink, put } from "../dom.js";
import { dateOf, daysBetween, spellDate, spellDuration, timeIn } from "../times.js";
import { counted, sentence, spellCount } from "../words.js";
import { tripsChart } from "./trips-chart.js";

const ENDS_SOON = 14; // days
const SOURCE_STATES = { live: "good", stale: "warning", failing: "bad" };

const tag = (kind, text) => html("span", { class: `tag ${kind}` }, text);
const note = (...children) => html("p", { class: "note" }, children);
const percent = (share) => `${Math.floor(100 * share)}%`;
const heading = (text) => html("h2", { class: "heading" }, text);

const section = (name, state, ...body) =>
  html("article", { class: "sheet feed" }, html("header", {}, html("h3", { dir: "auto" }, name), state), body);

const figures = (values) =>
  html("dl", { class: "figures" }, Object.entries(values).map(([name, value]) =>
    html("div", {}, html("dt", {}, name), html("dd", {}, typeof value === "number" ? spellCount(value) : value))));

const versionOf = ({ version, imported_at: imported }) => `version ${version}, imported ${spellDate(imported)}`;

function validityTag({ first_date: first, last_date: last }, today) {
  const left = daysBetween(today, last);
  if (left < 0) return tag("bad", `Ended ${counted(-left, "day")} ago`);
  if (today < first) return tag("warning", `Starts in ${counted(daysBetween(today, first), "day")}`);
  return tag(left < ENDS_SOON ? "warning" : "good", left ? `${counted(left, "day")} left` : "Ends today");
}

function findingRow({ severity, file, field, problem, action, count, examples }) {
  const example = ({ line, value, about }) => [line && `line ${line}`, about, value && `“${value}”`].filter(Boolean).join(", ");
  return html("li", {},
    html("p", {}, tag(severity === "error" ? "bad" : "warning", `${spellCount(count)} ×`), " ",
      html("code", {}, [file, field].filter(Boolean).join(" ")), " ", problem),
    note(sentence(action)),
    examples.length && note("For example: ", examples.map(example).filter(Boolean).join("; ")));
}

const findingLists = new Map(); // by feed, so that a refresh does not empty a list that is being read

/** They are read from the database, so they are asked for only when they are unfolded. */
function findings(name) {
  const list = findingLists.get(name) ?? findingLists.set(name, html("ul")).get(name);
  async function ontoggle({ target }) {
    if (!target.open) return;
    const answer = await ask("findings", { feed: name }).catch(doWithout);
    if (!answer) return put(list, html("li", {}, note("The findings could not be loaded.")));
    put(list, answer.findings.length ? answer.findings.map(findingRow) : html("li", {}, note("The import found nothing wrong.")));
  }
  return html("details", { class: "findings", "data-key": `findings ${name}`, ontoggle }, html("summary", {}, "Findings of the import"), list);
}

function credits({ publisher, attributions, translations }) {
  const organisations = new Map([publisher, ...attributions].filter(Boolean).map(({ name, url }) => [name, url]));
  const links = [...organisations].map(([name, url], index) => [index > 0 && ", ", outsideLink(url, name)]);
  const parts = [links.length && ["Data from ", links], translations.length && `Translated into ${translations.join(", ")}`].filter(Boolean);
  return parts.length > 0 && note(parts.map((part, index) => [index > 0 && " · ", part]));
}

const feedSection = (feed, calendar, today) =>
  section(feed.name, validityTag(feed, today),
    note(`Valid ${[...new Set([feed.first_date, feed.last_date])].map((date) => spellDate(date)).join(" – ")} · ${versionOf(feed)}`),
    credits(feed),
    figures({ Lines: feed.routes, Stops: feed.stops, Trips: feed.trips, "Stop times": feed.stop_events }),
    calendar && html("figure", {}, html("figcaption", {}, "Trips by day"), tripsChart(calendar, feed, today)),
    findings(feed.name));

function mapSections(maps) {
  if (!maps.length) {
    return section("None", null, note("Walks are estimated from straight lines. To get real ones, import an OpenStreetMap file, or use ",
      html("code", {}, "transit import --streets auto"), "."));
  }
  const { stops, stops_covered: covered } = maps[0]; // Coverage is that of all maps together.
  const share = covered / (stops || 1);
  return [
    section("Coverage", tag(covered === stops ? "good" : "warning", percent(share)),
      html("span", { class: "meter", style: { "--share": share } }),
      note(`${spellCount(covered)} of ${counted(stops, "served stop")} are on the map.`,
        covered < stops && " Walks at the others are estimated from straight lines.")),
    maps.map((map) => section(map.name, null,
      note([sentence(versionOf(map)), map.attribution].filter(Boolean).join(" · ")),
      figures({ Ways: map.ways, Streets: map.streets, Addresses: map.addresses, Landmarks: map.landmarks }),
      findings(map.name))),
  ];
}

function sourceSection(source) {
  const problem = ({ count, message }) => html("li", {}, tag("", `${spellCount(count)} ×`), " ", sentence(message));
  const problems = [...source.not_applied, ...source.warnings];
  const age = source.age === null ? "No message yet" : `Last message ${spellDuration(Math.max(1, source.age))} old`;
  return section(`${source.feed} · ${source.location}`, tag(SOURCE_STATES[source.state], sentence(source.state)),
    note(`${age} · ${source.in_use ? "in use" : "not in use"}`),
    source.error && html("p", { class: "alert bad" }, sentence(source.error)),
    figures({
      "Trip updates": source.trip_updates, Applied: source.match_rate === null ? "–" : percent(source.match_rate),
      Alerts: source.alerts, Vehicles: source.vehicles,
    }),
    problems.length && html("ul", { class: "problems" }, problems.map(problem)));
}

export async function feedsView(_query, { network, signal }) {
  const [{ feeds, maps }, { feeds: calendars }, { sources }] =
    await Promise.all(["feeds", "calendar", "realtime"].map((path) => ask(path, {}, signal)));
  const today = dateOf(timeIn(network.zone));
  return {
    content: [
      heading("Timetables"),
      feeds.map((feed) => feedSection(feed, calendars.find(({ name }) => name === feed.name), today)),
      heading("Street maps"), mapSections(maps),
      heading("Live data"),
      sources.length ? sources.map(sourceSection) : section("None", null,
        note("All times are the timetable's. Add a GTFS-Realtime source with ", html("code", {}, "transit serve --realtime"), ".")),
    ],
    status: counted(feeds.length, "feed"),
    wide: true,
    refreshes: sources.length > 0,
  };
}
