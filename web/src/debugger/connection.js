// The line to the game: its messages come as server-sent events, and commands go by POST.
/** @import {Message} from "./messages.js" */

const PAYLOAD_TOO_LARGE = 413;
const RETRY_MS = 700;
/** The game sends something twice a second for as long as it polls. */
const SILENCE_MS = 2000;

export class Connection {
  /** @type {"connecting" | "open" | "silent" | "lost" | "refused"} */
  state = "connecting";
  /** @type {number | undefined} */
  #page;
  #silence = 0;
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();

  /**
   * @param {(message: Message) => void} receive
   * @param {() => void} changed
   */
  constructor(receive, changed) {
    this.receive = receive;
    this.changed = changed;
    this.#connect();
  }

  get isOpen() {
    return this.#page !== undefined;
  }

  #connect() {
    const events = new EventSource("events");
    events.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.type === "hello") this.#page = message.page;
      this.#become("open");
      this.#silence = window.setTimeout(() => this.#become("silent"), SILENCE_MS);
      this.receive(message);
    };
    // Browsers wait seconds to try again, and some give up, so this does the trying itself.
    events.onerror = () => {
      const wasRefused = events.readyState === EventSource.CLOSED && !this.isOpen;
      this.#page = undefined;
      this.#become(wasRefused ? "refused" : "lost");
      events.close();
      setTimeout(() => this.#connect(), RETRY_MS);
    };
  }

  /** @param {Connection["state"]} state */
  #become(state) {
    clearTimeout(this.#silence);
    this.state = state;
    this.changed();
  }

  /** @param {object} command */
  async #post(command) {
    const body = JSON.stringify({ ...command, page: this.#page });
    const response =
      this.isOpen && (await fetch("command", { method: "POST", body }).catch(() => false));
    if (typeof response === "boolean") throw new Error("the game does not answer");
    if (response.ok) return response;
    if (response.status === PAYLOAD_TOO_LARGE) throw new Error("that is too much to send");
    const isJson = response.headers.get("Content-Type") === "application/json";
    throw new Error(isJson ? (await response.json()).error : await response.text());
  }

  /**
   * Sends a command once those before it are answered, so that the game gets them in order.
   * Throws the game's objection.
   * @param {object} command
   */
  send(command) {
    const sent = this.#last.then(() => this.#post(command));
    this.#last = sent.catch(() => {});
    return sent;
  }

  /** @param {object} command */
  async request(command) {
    return (await this.send(command)).json();
  }
}
