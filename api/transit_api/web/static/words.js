export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const spellDistance = (metres) => (metres < 1000 ? `${metres} m` : `${(metres / 1000).toFixed(1)} km`);

/** GTFS asks for a bare code such as "3", but some feeds write "Gate 3" or "Pier". */
export const spellPlatform = (code) => (/\p{L}{3}/u.test(code) ? code : `Platform ${code}`);

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
