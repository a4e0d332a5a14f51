// Calls to the gateway that served this page.

import { byId, html, show } from "./dom.js";

/** The JSON that `path` answers with: to a POST when there is a body. Failures are worded for the user. */
export async function call(path, signal, body) {
  const token = byId("token").value.trim();
  if (/[^ -~]/.test(token)) throw new Error("An access token has only ASCII characters. Paste it again.");
  const headers = {
    ...(token && { Authorization: `Bearer ${token}` }),
    ...(body && { "Content-Type": "application/json" }),
  };
  const response = await fetch(path, { signal, headers, ...(body && { method: "POST", body: JSON.stringify(body) }) }).catch(() => {
    throw new Error("The transmitter does not answer. Check that it is running, then press Send.");
  });
  const reply = await response.json().catch(() => null);
  if (response.status === 401) {
    byId("token-field").hidden = false;
    throw new Error("This link needs its access token. Enter it, then press Send.");
  }
  if (!response.ok || !reply) throw new Error(reply?.error ?? `The transmitter's reply was unreadable (HTTP ${response.status}).`);
  return reply;
}

/** A part of the page that shows the outcome of its newest job only, and is marked busy until that is in. */
export class Panel {
  #running;

  constructor(id) {
    this.section = byId(id);
    this.body = this.section.querySelector(".body");
  }

  /** Await `work(signal)`, then show what `render` makes of it, or what `fail` makes of its error. */
  async run(work, render, fail = (error) => html("p", { class: "error" }, error.message)) {
    const signal = this.wait();
    let content;
    try {
      const outcome = await work(signal);
      if (!signal.aborted) content = render(outcome);
    } catch (error) {
      if (!signal.aborted) content = fail(error);
    }
    if (!signal.aborted) this.show(content);
  }

  /** Give up the running job, since a newer one is on its way. */
  wait() {
    this.#running?.abort();
    this.#running = new AbortController();
    this.section.setAttribute("aria-busy", true);
    return this.#running.signal;
  }

  show(content) {
    this.#running?.abort();
    this.section.setAttribute("aria-busy", false);
    show(this.body, content);
  }
}
