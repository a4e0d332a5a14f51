// Wire the form to the panels.

import { call, Panel } from "./api.js";
import * as controls from "./controls.js";
import { byId, hint } from "./dom.js";
import { baselineOutcome, outcome, showJourney } from "./journey.js";
import * as overview from "./overview.js";

const SETTLE_MS = 90; // a dragged slider sends when it pauses

const [ours, theirs, sweep, curves, recent] = ["outcome", "baseline", "sweep", "curves", "recent"].map((id) => new Panel(id));
let timer, swept, shippedCurves;

function setError(text) {
  byId("error").hidden = !text;
  byId("error").textContent = text;
}

function failed(error) {
  setError(error.message);
  byId("journey").hidden = true; // it shows an older message
  theirs.show([]);
  return hint("No result.");
}

function send() {
  clearTimeout(timer);
  if (!controls.hasTasks()) return start();
  controls.showSettings();
  const message = controls.message();
  byId("journey").setAttribute("aria-busy", true);
  const delivered = (result) => {
    setError("");
    byId("journey").setAttribute("aria-busy", false);
    showJourney(message, result);
    recent.run((signal) => call("v1/results?limit=8", signal), overview.recent);
    return outcome(result);
  };
  ours.run((signal) => call("v1/messages", signal, { ...message, trace: true }), delivered, failed);
  theirs.run((signal) => call("v1/console/baseline", signal, message), (rebuilt) => baselineOutcome(message, rebuilt));
  curves.run(
    async (signal) => (shippedCurves ??= await call("console/static/curves.json", signal)),
    (points) => overview.curves(points, message),
  );
  if (sweepKey(message) !== swept) sweep.show(overview.sweepHint());
}

/** A sweep stays on show until anything but the SNR or the noise changes. */
const sweepKey = (message) => JSON.stringify({ ...message, channel: message.channel.kind });

function runSweep() {
  if (!controls.hasTasks()) return start();
  const message = controls.message();
  swept = sweepKey(message);
  sweep.run((signal) => overview.sweep(message, signal), (content) => content);
}

async function start() {
  await ours.run(
    (signal) => call("v1/tasks", signal),
    ({ tasks }) => controls.setTasks(tasks),
    failed,
  );
  if (controls.hasTasks()) send();
}

const thenSend = (change) => () => {
  change();
  send();
};

byId("form").onsubmit = (event) => {
  event.preventDefault();
  send();
};
byId("text").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) send();
};
byId("snr").oninput = () => {
  controls.showSettings();
  ours.wait();
  theirs.wait();
  clearTimeout(timer);
  timer = setTimeout(send, SETTLE_MS);
};
byId("text").oninput = byId("question").oninput = controls.textEdited;
byId("task").onchange = thenSend(controls.taskChanged);
byId("example").onchange = thenSend(controls.exampleChanged);
byId("reseed").onclick = thenSend(controls.reseed);
byId("channel").onchange = byId("mode").onchange = byId("rounds").onchange = send;
byId("run-sweep").onclick = runSweep;

controls.showSettings();
start();
