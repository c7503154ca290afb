// Arithmetic on points, [x, y] in millimetres, and on lines, which are lists of points.

export const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
export const between = (a, b, share) => [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];
export const middleOf = ([left, top, right, bottom]) => [(left + right) / 2, (top + bottom) / 2];
export const linePath = (lines) => lines.map((line) => `M${line.join(" ")}`).join("");

export function boxOf(line) {
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of line) {
    box.splice(0, 4, Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x), Math.max(box[3], y));
  }
  return box;
}

function nearestOnSegment(point, a, b) {
  const [dx, dy] = minus(b, a);
  const share = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy || 1);
  return between(a, b, Math.min(1, Math.max(0, share)));
}

/** The nearest point of any of the lines, or null if none is within reach. */
export function nearestOn(lines, point, reach) {
  let best = null;
  for (const line of lines) {
    for (let n = 1; n < line.length; n++) {
      const near = nearestOnSegment(point, line[n - 1], line[n]);
      const distance = gap(near, point);
      if (distance <= reach) [best, reach] = [near, distance];
    }
  }
  return best;
}

/** Whether a point is inside closed rings, of which inner ones are holes. */
export function isInside(rings, [x, y]) {
  let inside = false;
  for (const ring of rings) {
    for (let n = 1; n < ring.length; n++) {
      const [[ax, ay], [bx, by]] = [ring[n - 1], ring[n]];
      if (ay > y !== by > y && x < ax + ((y - ay) * (bx - ax)) / (by - ay)) inside = !inside;
    }
  }
  return inside;
}

/** The line without the points that move it by less than the tolerance (Douglas and Peucker's method). */
export function thinned(line, tolerance) {
  const kept = new Set([0, line.length - 1]);
  const spans = [[0, line.length - 1]];
  while (spans.length) {
    const [first, last] = spans.pop();
    let [worst, furthest] = [tolerance, null];
    for (let n = first + 1; n < last; n++) {
      const distance = gap(line[n], nearestOnSegment(line[n], line[first], line[last]));
      if (distance > worst) [worst, furthest] = [distance, n];
    }
    if (furthest === null) continue;
    kept.add(furthest);
    spans.push([first, furthest], [furthest, last]);
  }
  return line.filter((_, n) => kept.has(n));
}
