// The game's controls and state, saving and opening, and the alerts.
/** @import {Model} from "../model.js" */
/** @import {Panels} from "./panels.jsx" */
/** @import {Timeline} from "../timeline.js" */
import { byId, html } from "../../dom.js";
import { writeRecording } from "../recording.js";

/** @type {Record<string, string>} */
const STATES = {
  connecting: "Connecting",
  running: "Running",
  paused: "Paused",
  stepping: "Stepping",
  idle: "The game is not ticking",
  "agent-paused": "The game has paused this agent",
  ended: "The agent was destroyed",
  silent: "The game has stopped responding: it is suspended, busy, or not calling Poll",
  lost: "The game does not answer. The timeline can still be saved.",
  refused: "Not connected: the game has a new address, or too many pages are open.",
};

/** @param {Model} model */
function stateOf({ connection, game, recording }) {
  if (recording) return "recording";
  if (connection.state !== "open") return connection.state;
  return game.agentPaused && game.state === "running" ? "agent-paused" : game.state;
}

/** @param {Model} model */
function stateText(model) {
  const [state, { recording, moment }] = [stateOf(model), model];
  if (recording) return `Recording ${recording.name}`;
  const hit = state === "paused" && moment.hit;
  return hit ? `Paused on the ${hit.on} of ${moment.outline[hit.node - 1].label}` : STATES[state];
}

/** @param {Timeline} timeline */
function save(timeline) {
  const href = URL.createObjectURL(new Blob([writeRecording(timeline)]));
  const name = timeline.agent.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60);
  html("a", { href, download: `${name}.recording.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {{model: Model, panels: Panels}} props */
export function Header({ model, panels }) {
  const { game, recording, timeline, connection } = model;
  const idle = !connection.isOpen || Boolean(recording) || game.state === "ended";
  const paused = game.state === "paused";
  /** @param {{currentTarget: HTMLInputElement}} event */
  const open = async ({ currentTarget: picker }) => {
    const file = picker.files?.[0];
    if (file) await model.open(file.name, file);
    picker.value = "";
  };
  /** @type {(panel: keyof Panels["shown"], title: string, count?: number) => import("preact").VNode} */
  const toggle = (panel, title, count) => (
    <button
      id={`show-${panel}`}
      aria-pressed={panels.shown[panel]}
      onClick={() => panels.toggle(panel)}
    >
      {title}
      {count && !panels.shown[panel] ? <span class="count">{count}</span> : null}
    </button>
  );
  return (
    <header>
      <h1>
        <img src="icon.svg" alt="" width="24" height="24" />
        <span class="roomy">Tickwood</span>
      </h1>
      <button
        id="pause"
        class="primary"
        aria-keyshortcuts="P"
        disabled={idle}
        onClick={() => model.control(paused ? "resume" : "pause")}
      >
        {paused ? "Resume" : "Pause"}
      </button>
      <button id="step" aria-keyshortcuts="S" disabled={idle} onClick={() => model.control("step")}>
        Step
      </button>
      <p id="state" role="status" data-state={stateOf(model)}>
        {stateText(model)}
      </p>
      {recording && model.watched && (
        <button onClick={() => model.show(undefined)}>Back to the game</button>
      )}
      <div class="group" role="group" aria-label="Panels">
        {toggle("agents", "Agents", model.problems.total)}
        {toggle("details", "Details")}
        {toggle("timeline", "Timeline")}
      </div>
      <button
        aria-label="Save recording"
        disabled={!timeline?.frames.length}
        onClick={() => timeline && save(timeline)}
      >
        Save<span class="roomy"> recording</span>
      </button>
      <button aria-label="Open recording" onClick={() => byId("file").click()}>
        Open<span class="roomy"> recording</span>
      </button>
      {game.editable && (
        <a href="edit" target="_blank">
          Editor
        </a>
      )}
      <input id="file" type="file" hidden onChange={open} />
      <button
        id="help"
        aria-label="Keys"
        aria-keyshortcuts="?"
        onClick={() => byId("keys", HTMLDialogElement).showModal()}
      >
        ?
      </button>
    </header>
  );
}

/** @param {{model: Model, panels: Panels}} props */
export function Alerts({ model, panels }) {
  const { alert, game } = model;
  const show = () => {
    if (alert?.notice?.agent) model.visit(alert.notice);
    panels.open("left", "problems");
    model.say("");
  };
  return (
    <div id="alerts" role="alert">
      {game.report && <pre id="report">{game.report}</pre>}
      {alert && (
        <div id="problem">
          <p id="problem-text">{alert.text}</p>
          {alert.notice?.kind === "error" && <button onClick={show}>Show</button>}
          <button onClick={() => model.say("")}>Dismiss</button>
        </div>
      )}
    </div>
  );
}
