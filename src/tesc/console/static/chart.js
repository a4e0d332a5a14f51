// A line chart of shares (0 to 1) against SNR, with its numbers in a table beneath.

import { html, percent, svg, table } from "./dom.js";

const WIDTH = 420, HEIGHT = 230, LEFT = 40, RIGHT = 12, TOP = 10, BOTTOM = 36;

/** `series` is [{name, look, points: [[snrDb, share], ...]}]; `look` numbers a line style. A dotted line marks `nowDb`. */
export function chart(label, series, nowDb) {
  const snrs = [...new Set(series.flatMap(({ points }) => points.map(([snr]) => snr)))].sort((a, b) => a - b);
  const low = snrs[0], high = Math.max(snrs.at(-1), low + 1);
  const x = (snr) => LEFT + ((snr - low) / (high - low)) * (WIDTH - LEFT - RIGHT);
  const y = (share) => TOP + (1 - share) * (HEIGHT - TOP - BOTTOM);
  const ticks = [];
  for (let snr = Math.ceil(low / 5) * 5; snr <= high; snr += 5) ticks.push(snr);

  const drawing = svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    [0, 0.25, 0.5, 0.75, 1].flatMap((share) => [
      svg("line", { class: "grid", x1: LEFT, x2: WIDTH - RIGHT, y1: y(share), y2: y(share) }),
      svg("text", { x: LEFT - 6, y: y(share) + 4, "text-anchor": "end" }, percent(share)),
    ]),
    ticks.map((snr) => svg("text", { x: x(snr), y: y(0) + 16, "text-anchor": "middle" }, String(snr))),
    svg("text", { x: x((low + high) / 2), y: HEIGHT - 3, "text-anchor": "middle" }, "SNR (dB)"),
    nowDb >= low && nowDb <= high && svg("line", { class: "now", x1: x(nowDb), x2: x(nowDb), y1: y(0), y2: y(1) }),
    series
      .map(({ points, look }) =>
        svg("polyline", { class: `series series-${look}`, points: points.map(([snr, share]) => [x(snr), y(share)]).join(" ") }),
      )
      .reverse(), // the first series lies on top
  );
  const legend = series.map(({ name, look }) =>
    html("li", {}, svg("svg", { class: `series-${look}`, "aria-hidden": true }, svg("line", { x2: 24, y1: 4, y2: 4 })), name),
  );
  const shares = series.map(({ points }) => new Map(points));
  const rows = snrs.map((snr) => [`${snr} dB`, ...shares.map((at) => (at.has(snr) ? percent(at.get(snr)) : "–"))]);
  return [
    drawing,
    html("ul", { class: "legend" }, legend),
    html("details", {}, html("summary", {}, "Numbers"), table(label, ["SNR", ...series.map(({ name }) => name)], rows)),
  ];
}
