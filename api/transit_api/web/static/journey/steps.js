import { secondsBetween } from "../times.js";

export const isRide = (leg) => leg.mode !== "walk";

/** A journey's legs with the gaps between them. Each step's `kind` is walk, ride, wait or seated. */
export function stepsOf({ legs }) {
  return legs.flatMap((leg, index) => {
    const step = { kind: isRide(leg) ? "ride" : "walk", seconds: secondsBetween(leg.departure, leg.arrival), leg };
    const gap = index && secondsBetween(legs[index - 1].arrival, leg.departure);
    return gap > 0 ? [{ kind: leg.stay_seated ? "seated" : "wait", seconds: gap, leg }, step] : [step];
  });
}
