// Beyond the one message: this text over SNR, the shipped test-set curves, and the receiver's recent results.

import { call } from "./api.js";
import { chart } from "./chart.js";
import { hint, percent, table } from "./dom.js";

const SWEEP_SNRS_DB = [-20, -15, -10, -5, 0, 5, 10, 15, 20];
const CLEAN = { kind: "awgn", snr_db: 100, seed: 0 };
const LONG_CHARS = 2000;

export const sweepHint = () =>
  hint("Sends this text several times at each SNR, with fresh noise, and shows how often its clean-channel answer gets through.");

export async function sweep(message, signal) {
  const draws = message.text.length > LONG_CHARS ? 3 : 16;
  const clean = await call("v1/messages", signal, { ...message, channel: CLEAN });
  if (clean.answer === null) throw new Error(`There is no answer even on a clean channel. ${clean.note}`);
  const same = [], confidence = [];
  for (const snr_db of SWEEP_SNRS_DB) {
    const messages = Array.from({ length: draws }, (_, n) => ({
      ...message,
      channel: { ...message.channel, snr_db, seed: message.channel.seed + n },
    }));
    const { results } = await call("v1/messages/batch", signal, { messages });
    const failed = results.find((result) => result.error);
    if (failed) throw new Error(`At ${snr_db} dB: ${failed.error}`);
    same.push([snr_db, results.filter((result) => result.answer === clean.answer).length / draws]);
    confidence.push([snr_db, results.reduce((sum, result) => sum + result.confidence, 0) / draws]);
  }
  const series = [
    { name: `Answered “${clean.answer}”`, look: 0, points: same },
    { name: "Mean confidence", look: 2, points: confidence },
  ];
  return [...chart("This text against SNR", series), hint(`${draws} draws of the channel at each SNR.`)];
}

export function curves(points, { task, channel }) {
  const ofTask = points.filter((point) => point.task === task);
  const here = ofTask.filter((point) => point.channel === channel.kind);
  if (!here.length) return hint(`No curve ships for this ${ofTask.length ? "channel" : "task"}. The command “tesc eval” measures one.`);
  const order = (scheme) => ["huffman_rs", "tesc"].indexOf(scheme); // these two wear their colours from above
  const series = [...Map.groupBy(here, (point) => point.scheme)]
    .sort(([a], [b]) => order(b) - order(a))
    .map(([, own], look) => {
      const distance = (point) => Math.abs(point.snr_db - channel.snr_db);
      const { title, symbols } = own.toSorted((a, b) => distance(a) - distance(b))[0];
      return {
        name: symbols ? `${title}, ${Math.round(symbols)} symbols` : title,
        look,
        points: own.map((point) => [point.snr_db, point.accuracy]).sort((a, b) => a[0] - b[0]),
      };
    });
  return [...chart("Test accuracy against SNR", series, channel.snr_db), hint("Measured beforehand with the shipped models.")];
}

export function recent({ results }) {
  if (!results.length) return hint("None yet.");
  const rows = results.map((result) => [
    new Date(result.time).toLocaleTimeString(),
    result.task,
    result.mode,
    `${result.channel}, ${result.snr_db} dB`,
    result.answer ?? "none",
    result.answer === null ? "–" : percent(result.confidence),
    result.symbols,
    result.rounds,
  ]);
  return table("Recent results", ["Time", "Task", "Mode", "Channel", "Answer", "Confidence", "Symbols", "Rounds"], rows);
}
