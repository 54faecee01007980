// The slider, over a strip that shows what the agent was doing at each moment.
/** @import {Model} from "./model.js" */
/** @import {Frame, OutlineNode} from "./types.js" */
/** @import {Timeline} from "./timeline.js" */
import { byId, counted, setText } from "./dom.js";
import { isTick } from "./timeline.js";

const BAND_TOP = 11;
const BAND_HEIGHT = 28;
const REDRAW_MS = 100;

/** @type {WeakMap<Frame, {label: string, failed: boolean}>} */
const summaries = new WeakMap();

/**
 * The deepest node that the tick left running, or else the last that it reached.
 * @param {Frame} frame
 * @param {OutlineNode[]} outline
 */
function summarise(frame, outline) {
  let summary = summaries.get(frame);
  if (!summary) {
    const { records } = frame;
    const running = records.find(({ type, detail }) => type === "result" && detail === "running");
    const record = running ?? records.filter(({ type }) => type === "visit").at(-1);
    const label = outline[(record?.node ?? 0) - 1]?.label ?? "";
    summaries.set(
      frame,
      (summary = { label, failed: records.some(({ type }) => type === "error") }),
    );
  }
  return summary;
}

/**
 * Stretches of frames with the same label, and the frames that are worth a sign.
 * @param {Timeline} timeline
 */
function survey({ frames, outlines }) {
  /** @type {{label: string, from: number, to: number}[]} */
  const bands = [];
  /** @type {{sign: string, index: number}[]} */
  const signs = [];
  frames.forEach((frame, index) => {
    const { label, failed } = summarise(frame, outlines[index]);
    const band = bands.at(-1);
    if (band && (band.label === label || !isTick(frame))) band.to = index + 1;
    else bands.push({ label, from: index, to: index + 1 });
    const reloaded = frame.outline && index > 0;
    const sign = frame.hit ? "◆" : failed ? "!" : reloaded ? "↻" : frame.gap && "…";
    if (sign) signs.push({ sign, index });
  });
  return { bands, signs };
}

/**
 * The same for a label wherever it is, so that bands too narrow for words still show a pattern.
 * @param {string} label
 */
const hueOf = (label) =>
  [...label].reduce((hue, letter) => (hue * 31 + letter.charCodeAt(0)) % 359, 0);

export class TimelineView {
  #slider = byId("scrub", HTMLInputElement);
  #canvas = byId("strip", HTMLCanvasElement);
  #drawing = false;

  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    this.#slider.oninput = () => {
      const { value, max } = this.#slider;
      model.scrub(value === max ? undefined : Number(value));
    };
    byId("earlier").onclick = () => model.scrub(model.position - 1);
    byId("later").onclick = () => model.scrub(model.position + 1);
    byId("latest").onclick = () => model.scrub(undefined);
  }

  #draw() {
    const [canvas, { timeline }] = [this.#canvas, this.model];
    const pen = canvas.getContext("2d");
    const width = canvas.clientWidth;
    canvas.width = width * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    if (!pen || !timeline) return;
    const style = getComputedStyle(canvas);
    const lightness = style.getPropertyValue("--band-lightness");
    const step = width / timeline.frames.length;
    const { bands, signs } = survey(timeline);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `12px ${style.fontFamily}`;
    for (const { label, from, to } of bands) {
      const room = (to - from) * step;
      pen.fillStyle = `hsl(${hueOf(label)} 40% ${lightness})`;
      pen.fillRect(from * step, BAND_TOP, room > 3 ? room - 1 : room, BAND_HEIGHT);
      pen.fillStyle = style.color;
      if (room > 20 && pen.measureText(label).width < room - 8) {
        pen.fillText(label, from * step + 4, BAND_TOP + 18);
      }
    }
    pen.textAlign = "center";
    let free = -Infinity;
    for (const { sign, index } of signs) {
      const x = Math.min(Math.max((index + 0.5) * step, 5), width - 5);
      if (x < free) continue;
      pen.fillText(sign, x, BAND_TOP - 2);
      free = x + 6;
    }
  }

  #caption() {
    const { timeline, moment, position } = this.model;
    const [first] = moment.records;
    if (!timeline || first?.type !== "tick") return "No tick yet";
    const word = isTick(timeline.frames[position - timeline.first]) ? "Tick" : "After tick";
    const time = typeof first.number === "number" ? ` · ${first.number.toFixed(2)} s` : "";
    return `${word} ${counted(Number(first.value))}${time}`;
  }

  render() {
    const { timeline, position, isLatest } = this.model;
    const [slider, caption] = [this.#slider, this.#caption()];
    slider.disabled = !timeline?.frames.length;
    slider.min = String(timeline?.first ?? 0);
    slider.max = String(timeline?.last ?? 0);
    slider.value = String(position);
    slider.ariaValueText = caption;
    setText(byId("moment"), caption);
    byId("latest").classList.toggle("primary", !isLatest && !slider.disabled);
    if (this.#drawing) return;
    this.#drawing = true;
    setTimeout(() => {
      this.#drawing = false;
      this.#draw();
    }, REDRAW_MS);
  }
}
