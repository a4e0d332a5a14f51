// One message's way through the link, and what came out.

import { showConstellation } from "./constellation.js";
import { byId, hint, html, percent, scrollable, show } from "./dom.js";
import { phrase, showGraph } from "./graph.js";

let shownTriplets;

export function showJourney(message, result) {
  byId("journey").hidden = false;
  const triplets = JSON.stringify([message.text, result.triplets]);
  if (triplets !== shownTriplets) { // moving the slider must not reset a graph that is being read
    shownTriplets = triplets;
    show(byId("marked"), html("p", scrollable("Text with the kept words marked", "passage"), marked(message.text, result.triplets)));
    const passage = byId("marked").firstChild;
    passage.scrollTop = (passage.querySelector("mark")?.offsetTop ?? 0) - passage.clientHeight / 2;
    showGraph(byId("graph"), result.triplets);
  }
  showConstellation(byId("constellation"), result, message.max_rounds);
  show(byId("reading"), reading(result));
}

export function outcome(result) {
  const kept = result.triplets.filter((triplet) => triplet.kept);
  return [
    figures({
      Answer: result.answer ?? "none",
      Symbols: result.symbols.toLocaleString("en"),
      ...(result.answer !== null && { Confidence: percent(result.confidence) }),
      ...(result.rounds > 1 && { Rounds: result.rounds }),
    }),
    result.note && html("p", {}, result.note),
    result.symbols > 0 && html("p", scrollable("What was sent", "passage garbled"), html("b", {}, "Sent: "), kept.map(phrase).join(" ")),
  ];
}

export function baselineOutcome(message, rebuilt) {
  const intact = rebuilt.text === message.text && (rebuilt.question ?? undefined) === message.question;
  const text = [rebuilt.text, rebuilt.question].filter(Boolean).join("\n");
  return [
    figures({
      Answer: rebuilt.answer ?? "none",
      Symbols: rebuilt.symbols.toLocaleString("en"),
    }),
    html("p", scrollable("The text as it arrived", "passage garbled"), html("b", {}, `Arrived ${intact ? "intact" : "garbled"}: `), text),
  ];
}

const figures = (values) =>
  html(
    "dl",
    { class: "figures" },
    Object.entries(values).map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value))),
  );

function marked(text, triplets) {
  const characters = Array.from(text); // spans count code points, as Python does
  const spans = triplets.filter((triplet) => triplet.kept).flatMap((triplet) => triplet.spans);
  const parts = [];
  let done = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (end <= done) continue;
    const from = Math.max(start, done);
    parts.push(characters.slice(done, from).join(""), html("mark", {}, characters.slice(from, end).join("")));
    done = end;
  }
  return [...parts, characters.slice(done).join("")];
}

function reading(result) {
  const verdict =
    result.answer === null
      ? html("p", {}, html("b", {}, "No answer. "), result.note)
      : html("p", {}, "It answers ", html("b", {}, result.answer), `, with confidence ${percent(result.confidence)}.`);
  if (result.received?.length) {
    const triplets = result.received.map((triplet) => html("li", {}, phrase(triplet)));
    const list = html("ul", { class: "chips", tabindex: 0, "aria-label": "Triplets received" }, triplets);
    return [hint("It read these triplets, and their checksum held:"), list, verdict];
  }
  const neural = result.mode === "neural" && result.symbols > 0;
  return [verdict, neural && hint("It never sees words: a network reads the answer from the noisy symbols. In coded mode it reads the triplets.")];
}
