// The game's controls and state, saving and opening, and the line that reports a problem.
/** @import {Model} from "./model.js" */
import { byId, html, messageOf, setText } from "./dom.js";
import { readRecording, writeRecording } from "./recording.js";

/** @type {Record<string, string>} */
const STATES = {
  connecting: "Connecting",
  running: "Running",
  paused: "Paused",
  stepping: "Stepping",
  ended: "The agent was destroyed",
  lost: "The game does not answer. The timeline can still be saved.",
  refused: "Not connected: the game has a new address, or too many pages are open.",
};

export class HeaderView {
  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    const picker = byId("file", HTMLInputElement);
    byId("pause").onclick = () => model.control(model.state === "paused" ? "resume" : "pause");
    byId("step").onclick = () => model.control("step");
    byId("save").onclick = () => this.#save();
    byId("open").onclick = () => picker.click();
    byId("leave-recording").onclick = () => model.show(undefined);
    byId("help").onclick = () => byId("keys", HTMLDialogElement).showModal();
    byId("dismiss").onclick = () => model.report("");
    picker.onchange = () => this.#open(picker.files?.[0]).then(() => (picker.value = ""));
    addEventListener("dragover", (drag) => drag.preventDefault());
    addEventListener("drop", (drop) => {
      drop.preventDefault();
      this.#open(drop.dataTransfer?.files[0]);
    });
  }

  #save() {
    const { timeline } = this.model;
    if (!timeline) return;
    const href = URL.createObjectURL(new Blob([writeRecording(timeline)]));
    const name = timeline.agent.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60);
    html("a", { href, download: `${name}.recording.json` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /** @param {File | undefined} file */
  async #open(file) {
    if (!file) return;
    try {
      this.model.show({ name: file.name, timeline: await readRecording(file, file.name) });
    } catch (error) {
      this.model.report(messageOf(error));
    }
  }

  #stateText() {
    const { recording, state, timeline, position, moment } = this.model;
    if (recording) return `Recording ${recording.name}`;
    const hit = state === "paused" && timeline?.frames[position - timeline.first]?.hit;
    return hit ? `Paused on the ${hit.on} of ${moment.outline[hit.node - 1].label}` : STATES[state];
  }

  render() {
    const { state, recording, timeline, watched, connected, problem } = this.model;
    const idle = !connected || Boolean(recording) || state === "ended";
    setText(byId("pause"), state === "paused" ? "Resume" : "Pause");
    byId("pause", HTMLButtonElement).disabled = byId("step", HTMLButtonElement).disabled = idle;
    byId("save", HTMLButtonElement).disabled = !timeline?.frames.length;
    byId("leave-recording").hidden = !recording;
    byId("state").dataset.state = recording ? "recording" : state;
    setText(byId("state"), this.#stateText());
    byId("problem").hidden = !problem;
    setText(byId("problem-text"), problem);

    const name = timeline?.agent ?? "No agent";
    setText(byId("subject"), watched?.gone && !recording ? `${name} (destroyed)` : name);
    if (timeline) setText(byId("title"), `${name} · Tickwood`);
  }
}
