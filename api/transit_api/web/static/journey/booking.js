// How and by when to book a ride.

import { link } from "../address.js";
import { html, outsideLink } from "../dom.js";
import { icon } from "../icons.js";
import { clockOf, dateOf, spellDay } from "../times.js";

export function bookingNote({ booking, departure, agency, on_demand: onDemand }) {
  const when = (time) => (dateOf(time) === dateOf(departure) ? clockOf(time) : `${clockOf(time)} on ${spellDay(time)}`);
  const phone = booking.phone ?? agency.phone;
  const digits = phone?.match(/\+?\d[\d\s().-]*\d/)?.[0].replace(/[^+\d]/g, "");
  const ways = [
    phone && (digits ? html("a", { href: `tel:${digits}` }, `Call ${phone}`) : `Call ${phone}`),
    booking.url && outsideLink(booking.url, "Book online"),
    booking.info_url && outsideLink(booking.info_url, "More about this service"),
  ].filter(Boolean);
  const hasChoice = clockOf(booking.earliest_pickup) !== clockOf(booking.latest_pickup);
  return html("div", { class: "alert booking" }, icon("phone"),
    html("div", {},
      html("strong", {}, booking.deadline ? `Book by ${when(booking.deadline)}` : "Book ahead"),
      booking.opens && html("p", {}, `Booking opens at ${when(booking.opens)}.`),
      hasChoice && html("p", {}, `Pickup from ${when(booking.earliest_pickup)} to ${when(booking.latest_pickup)}.`),
      booking.message && html("p", { dir: "auto" }, booking.message),
      html("p", { class: "ways-to-book" }, ways.map((way) => html("span", {}, way, " ")),
        onDemand && link({ on_demand: "false" }, {}, "Plan without booking"))));
}
