// The form: which message it describes, and keeping its choices in step with the task.

import { byId, html, show } from "./dom.js";
import { EXAMPLES } from "./examples.js";

const MODE_HINTS = {
  neural: "Neural: a network turns the kept triplets into a few analogue symbols.",
  coded: "Coded: the kept triplets go as error-protected bits, so the receiver can read them. The first such message takes some seconds.",
};

let tasks = [];
let seed = 1; // held while the slider moves, so that only the strength of the noise changes

const task = () => tasks.find(({ name }) => name === byId("task").value);
const examples = () => (Object.hasOwn(EXAMPLES, task().name) ? EXAMPLES[task().name] : []);
const option = (name, value = name) => html("option", { value }, name);

export const hasTasks = () => tasks.length > 0;
export const reseed = () => (seed = Math.floor(Math.random() * 2 ** 31));

export function setTasks(offered) {
  const known = Object.keys(EXAMPLES);
  const rank = ({ name }) => (known.includes(name) ? known.indexOf(name) : known.length);
  tasks = offered.toSorted((a, b) => rank(a) - rank(b));
  show(byId("task"), tasks.map(({ name }) => option(name)));
  taskChanged();
}

/** A text that the user wrote is never replaced by an example unless they pick one. */
export function taskChanged() {
  const text = byId("text").value;
  const own = text.trim() && !Object.values(EXAMPLES).flat().some((example) => example.text === text);
  show(byId("mode"), task().modes.map((mode) => option(mode)));
  show(byId("example"), examples().map(({ name }, n) => option(name, n)), option("Your own", ""));
  byId("question-field").hidden = !task().needs_question;
  if (own) textEdited();
  else exampleChanged();
}

export function exampleChanged() {
  const example = examples()[byId("example").value];
  if (!example) return;
  byId("text").value = example.text;
  byId("question").value = example.question ?? "";
}

export function textEdited() {
  byId("example").value = "";
}

export function showSettings() {
  const snr = `${byId("snr").value} dB`;
  byId("snr-shown").textContent = snr.replace("-", "−");
  byId("snr").setAttribute("aria-valuetext", snr);
  byId("mode-hint").textContent = MODE_HINTS[byId("mode").value] ?? "";
}

/** The body of POST /v1/messages. */
export function message() {
  return {
    task: task().name,
    text: byId("text").value,
    question: task().needs_question ? byId("question").value : undefined,
    mode: byId("mode").value,
    max_rounds: Number(byId("rounds").value),
    channel: { kind: byId("channel").value, snr_db: Number(byId("snr").value), seed },
  };
}
