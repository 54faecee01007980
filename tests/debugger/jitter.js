// With TICKWOOD_JITTER=MILLISECONDS, whatever a page waits for may come that much later, as it might
// on a busy machine. A test with a race then fails often instead of seldom.

/** Runs in the page. */
function delayAtRandom(most) {
  const { EventSource, fetch, requestAnimationFrame, setTimeout } = globalThis;
  const delay = () => (Math.random() < 0.3 ? Math.random() * most : 0);
  const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
  globalThis.fetch = async (...request) => {
    await pause(delay());
    return fetch(...request).finally(() => pause(delay()));
  };
  globalThis.setTimeout = (job, milliseconds = 0) =>
    setTimeout(job, milliseconds && milliseconds + delay());
  globalThis.requestAnimationFrame = (job) => {
    const [late, frame] = [delay(), { isDue: true }];
    const run = (time) => frame.isDue && job(time);
    if (late) setTimeout(() => requestAnimationFrame(run), late);
    else requestAnimationFrame(run);
    return frame;
  };
  globalThis.cancelAnimationFrame = (frame) => frame?.isDue && (frame.isDue = false);
  globalThis.EventSource = class extends EventSource {
    #last = Promise.resolve();
    #later = (handle) => (event) => {
      const due = pause(delay());
      this.#last = this.#last.then(() => due).then(() => handle(event));
    };
    set onmessage(handle) {
      this.addEventListener("message", this.#later(handle));
    }
    set onerror(handle) {
      this.addEventListener("error", this.#later(handle));
    }
  };
}

/** `target` is a page, or a context of them. */
export async function addJitter(target) {
  const most = Number(process.env.TICKWOOD_JITTER);
  if (most) await target.addInitScript(delayAtRandom, most);
}
