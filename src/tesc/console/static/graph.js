// The triplet graph: entities are nodes, and each triplet is an edge with its relation and the filter's reason.
// Edges keep the order of the text, one to a row, so labels never overlap however many there are.

import { count, hint, html, scrollable, show, svg } from "./dom.js";

const FIRST_EDGES = 12;
const sharedRows = () => (matchMedia("(max-width: 40rem)").matches ? 1 : 5);
const MORE_EDGES = 500;
let resizing;

export const phrase = (triplet) => `(${triplet.subject}, ${triplet.relation}, ${triplet.object})`;

export function showGraph(parent, triplets, most = FIRST_EDGES) {
  const kept = triplets.filter((triplet) => triplet.kept);
  const edges = nearestToKept(triplets, most);
  const hidden = triplets.length - edges.length;
  const more = hidden > 0 && html("button", { type: "button" }, `Show ${Math.min(hidden, MORE_EDGES)} more`);
  if (more) {
    more.onclick = () => {
      showGraph(parent, triplets, most + MORE_EDGES);
      parent.querySelector(".graph-frame").focus();
    };
  }
  show(
    parent,
    html("div", scrollable("Triplet graph", `graph-frame ${most > FIRST_EDGES ? "long" : ""}`), draw(edges)),
    hint(`${kept.length} of ${count(triplets.length, "triplet")} kept (solid lines).${hidden ? ` ${hidden} not shown.` : ""}`),
    more,
  );
}

/** At most so many triplets, in text order: the kept ones, then their neighbours. */
function nearestToKept(triplets, most) {
  const distances = triplets.map((triplet) => (triplet.kept ? 0 : triplets.length));
  for (let n = 1; n < triplets.length; n++) distances[n] = Math.min(distances[n], distances[n - 1] + 1);
  for (let n = triplets.length - 2; n >= 0; n--) distances[n] = Math.min(distances[n], distances[n + 1] + 1);
  const chosen = new Set([...triplets.keys()].sort((a, b) => distances[a] - distances[b]).slice(0, most));
  return triplets.filter((_, n) => chosen.has(n));
}

function draw(edges) {
  const subjects = nodes(edges, "subject"), objects = nodes(edges, "object");
  const labels = edges.map((triplet, row) => {
    const label = html(
      "div",
      { class: `edge ${triplet.kept ? "kept" : "dropped"}` },
      html("span", { class: "spoken" }, phrase(triplet)),
      html("span", { class: "relation", "aria-hidden": true }, triplet.relation),
      html("span", { class: "reason" }, `${triplet.kept ? "kept" : "dropped"}: ${triplet.reason}`),
    );
    label.style.gridRow = row + 1;
    return label;
  });
  const lines = svg("svg", { "aria-hidden": true });
  const graph = html("div", { class: "graph" }, lines, labels, [...new Set([...subjects, ...objects])]);
  resizing?.disconnect();
  resizing = new ResizeObserver(() => {
    const paths = edges.map((triplet, row) =>
      svg("path", { class: triplet.kept ? "kept" : "dropped", d: route(subjects[row], labels[row], objects[row]) }),
    );
    show(lines, paths);
  });
  resizing.observe(graph);
  return graph;
}

/** Each edge's node on one side, or nothing for an empty field. Nearby edges that name one entity share a node. */
function nodes(edges, side) {
  const groups = [], latest = new Map(), reach = sharedRows();
  edges.forEach((triplet, row) => {
    const name = triplet[side].toLowerCase().replace(/^(the|an?) /, "");
    if (!name) return;
    if (!latest.has(name) || row - latest.get(name)[0] > reach) {
      groups.push([]); // a line to a node far away could not be followed
      latest.set(name, groups.at(-1));
    }
    latest.get(name).push(row);
  });
  const found = edges.map(() => null);
  for (const rows of groups) {
    const keptRows = rows.filter((row) => edges[row].kept);
    const home = keptRows[0] ?? rows[0];
    const kind = `node ${side} ${keptRows.length ? "kept" : "dropped"}`;
    const node = html("div", { class: kind, "aria-hidden": true }, edges[home][side]);
    node.style.gridRow = home + 1;
    for (const row of rows) found[row] = node;
  }
  return found;
}

/** From the subject, between the relation and the reason, to an arrowhead at the object. */
function route(subject, label, object) {
  const middle = (box) => box.offsetTop + box.offsetHeight / 2;
  const right = (box) => box.offsetLeft + box.offsetWidth;
  const curve = (x0, y0, x1, y1) => `C${(x0 + x1) / 2},${y0} ${(x0 + x1) / 2},${y1} ${x1},${y1}`;
  const y = middle(label);
  const start = subject
    ? `M${right(subject)},${middle(subject)}${curve(right(subject), middle(subject), label.offsetLeft, y)}`
    : `M${label.offsetLeft},${y}`;
  const end = object ? `${curve(right(label), y, object.offsetLeft - 1, middle(object))}m-6,-4l6,4l-6,4` : "";
  return `${start}H${right(label)}${end}`;
}
