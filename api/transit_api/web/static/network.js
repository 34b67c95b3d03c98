// What the page must know of the network before it can ask anything.

import { ask } from "./api.js";
import { MODES } from "./lines.js";
import { dateOf, daysBetween, timeIn } from "./times.js";

const DEMO_AGENCY = "Port Alder Transport";
const BUSIEST = 500; // The map opens on these places, so that a few long lines do not shrink the city to a dot.
const ENOUGH = 0.95; // of the stop times on the best covered date

export const covers = (feed, date) => feed.first_date <= date && date <= feed.last_date;

export async function loadNetwork() {
  const [{ feeds }, { routes }, { stops: busiest }] = await Promise.all([
    ask("feeds"),
    ask("routes", { count: 10000 }),
    ask("stops", { bbox: "-180,-90,180,90", count: BUSIEST }),
  ]);
  const zone = busiest[0]?.timezone ?? "UTC";
  const today = dateOf(timeIn(zone));
  const date = coveredDate(feeds, today);
  return {
    feeds,
    routes,
    area: busiest.map(({ lat, lon }) => [lat, lon]),
    zone,
    modes: Object.keys(MODES).filter((mode) => routes.some((route) => route.mode === mode)),
    defaultTime: date === today ? undefined : `${date}T08:00`,
    isDemo: feeds.length === 1 && routes.some((route) => route.agency.name === DEMO_AGENCY),
  };
}

/** Today, unless much of the network has no timetable for it. Then the nearest of the best covered dates. */
function coveredDate(feeds, today) {
  const coverage = (date) => feeds.filter((feed) => covers(feed, date)).reduce((sum, feed) => sum + feed.stop_events, 0);
  const distance = (date) => Math.abs(daysBetween(today, date));
  const [best] = [today, ...feeds.flatMap((feed) => [feed.first_date, feed.last_date])]
    .sort((one, other) => coverage(other) - coverage(one) || distance(one) - distance(other));
  return coverage(today) >= ENOUGH * coverage(best) ? today : best;
}
