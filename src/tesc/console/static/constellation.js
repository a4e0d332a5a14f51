// The frame's real symbols in the complex plane: as sent, and as they left the channel in each round.

import { count, hint, html, show, svg } from "./dom.js";

const HALF = 100;
const MOST_POINTS = 2000;
const FEW_POINTS = 24;

export function showConstellation(parent, result, maxRounds) {
  if (!result.trace.length) return show(parent, hint("Nothing was sent."));
  const sent = result.trace[0].sent.slice(0, MOST_POINTS);
  const rounds = result.trace.map(({ received }) => received.slice(0, MOST_POINTS));
  const perRound = result.trace[0].sent.length;
  const caption = (n) => (rounds.length > 1 ? `After, round ${n + 1}` : "After the channel");
  const noisyReach = reach([sent, ...rounds]);
  show(
    parent,
    html(
      "div",
      { class: "planes" },
      // Noise many times the signal would shrink the sent symbols to a dot, so they then get their own scale.
      plane("Before the channel", Math.min(noisyReach, 2 * reach([sent])), sent),
      rounds.map((received, n) => plane(caption(n), noisyReach, sent, received)),
    ),
    hint(
      `${count(perRound, "symbol")} a round${perRound > MOST_POINTS ? `, the first ${MOST_POINTS} shown` : ""}. ` +
        `The circle is their mean energy. ${retransmissions(rounds.length, maxRounds)}`,
    ),
  );
}

function retransmissions(rounds, maxRounds) {
  if (rounds > 1) return `The receiver asked for ${count(rounds - 1, "retransmission")} and combined the rounds.`;
  return maxRounds > 1 ? "The receiver needed no retransmission." : "Allow more rounds, and the receiver may ask for them again.";
}

const reach = (sets) => 1.12 * sets.flat(2).reduce((most, part) => Math.max(most, Math.abs(part)), 1.2);

function plane(caption, extent, sent, received) {
  const at = ([real, imaginary]) => `${((HALF * real) / extent).toFixed(1)},${((-HALF * imaginary) / extent).toFixed(1)}`;
  const few = sent.length <= FEW_POINTS;
  const points = (symbols, kind) => {
    const spots = new Set(symbols.map((symbol) => `M${at(symbol)}h0`));
    return svg("path", { class: `points ${kind}`, "stroke-width": spots.size <= FEW_POINTS ? 8 : 4, d: [...spots].join("") });
  };
  const drawing = svg(
    "svg",
    { class: "plane", viewBox: `${-HALF} ${-HALF} ${2 * HALF} ${2 * HALF}`, role: "img", "aria-label": caption },
    svg("path", { class: "axes", d: `M${-HALF},0H${HALF}M0,${-HALF}V${HALF}` }),
    svg("circle", { class: "axes", r: HALF / extent }),
    svg("text", { x: HALF - 10, y: -4 }, "I"),
    svg("text", { x: 4, y: 13 - HALF }, "Q"),
    received && few && svg("path", { class: "drift", d: sent.map((from, n) => `M${at(from)}L${at(received[n])}`).join("") }),
    received ? [points(sent, "ghost"), points(received, "noisy")] : points(sent, "clean"),
  );
  return html("figure", {}, drawing, html("figcaption", {}, caption));
}
