// Commands to the server. lua/tickwood/editor/commands.lua has each, with its answer.

/** The server would hang up on more, which looks as if it had ended. */
const MOST_BYTES = 4 * 1024 * 1024;

export class Server {
  /** Whether the last command got through. */
  connected = true;

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
  }

  /**
   * Throws the server's refusal, or that it is gone.
   * @param {string} edit
   * @param {Record<string, unknown>} [fields]
   * @returns {Promise<any>}
   */
  async ask(edit, fields) {
    const body = JSON.stringify({ edit, ...fields });
    if (body.length * 3 > MOST_BYTES && new Blob([body]).size > MOST_BYTES)
      throw new Error("the file is over the editor's limit of 2 MiB; split it into includes");
    const response = await fetch("command", { method: "POST", body }).catch(() => undefined);
    // A new server on the same port has another token.
    const connected = response !== undefined && response.status !== 403;
    if (connected !== this.connected) this.changed();
    this.connected = connected;
    if (!response || !connected) throw new Error("the server has ended");
    if (response.status > 400) throw new Error(await response.text());
    const answer = await response.json();
    if (answer.error) throw new Error(answer.error);
    return answer;
  }
}

/**
 * Runs `job` a while after the last call, and never twice at once.
 * @param {number} milliseconds
 * @param {() => Promise<unknown>} job which must not throw
 */
export function soon(milliseconds, job) {
  let timer = 0;
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  return () => {
    clearTimeout(timer);
    timer = window.setTimeout(() => (last = last.then(job)), milliseconds);
  };
}
