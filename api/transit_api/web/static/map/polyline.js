/** The `[lat, lon]` points of an encoded polyline of precision 5. */
export function decode(text) {
  let position = 0;
  function nextChange() {
    let bits = 0;
    for (let shift = 0, more = true; more; shift += 5) {
      const chunk = text.charCodeAt(position++) - 63;
      bits |= (chunk & 31) << shift;
      more = chunk >= 32;
    }
    return bits & 1 ? ~(bits >> 1) : bits >> 1;
  }
  const points = [];
  for (let lat = 0, lon = 0; position < text.length;) {
    lat += nextChange();
    lon += nextChange();
    points.push([lat / 1e5, lon / 1e5]);
  }
  return points;
}
