// Build elements. Strings become text nodes and nothing here parses markup, so a user's text stays text.

const SVG = "http://www.w3.org/2000/svg";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat()) if (child || child === 0) element.append(child);
  return element;
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) => fill(document.createElementNS(SVG, tag), attributes, children);
export const byId = (id) => document.getElementById(id);
export const show = (parent, ...children) => parent.replaceChildren(...children.flat().filter(Boolean));
export const hint = (text) => html("p", { class: "hint" }, text);

// A box that scrolls must take focus, or a keyboard cannot scroll it.
export const scrollable = (label, kind) => ({ class: kind, tabindex: 0, role: "group", "aria-label": label });

export function table(label, headings, rows) {
  const head = html("tr", {}, headings.map((heading) => html("th", { scope: "col" }, heading)));
  const body = rows.map((cells) => html("tr", {}, cells.map((cell) => html("td", {}, cell))));
  return html("div", scrollable(label, "scroller"), html("table", {}, html("thead", {}, head), html("tbody", {}, body)));
}

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(100 * share)}%`;
