// The timeline's slider, over a strip that shows what the agent was doing at each moment.
/** @import {Model} from "../model.js" */
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { counted } from "../../dom.js";
import { Bands } from "../bands.js";
import { isTick } from "../timeline.js";
import { paintStrip } from "./strip.js";

const REDRAW_MS = 100;
const FEWEST_FRAMES = 8;

/** The positions in view: all, or a stretch that moves only as far as it must to hold the one shown. */
class Range {
  from = 0;
  to = 0;
  #span = Infinity;

  /** @param {Model} model */
  follow({ timeline, position }) {
    const { first = 0, last = 0 } = timeline ?? {};
    const span = Math.min(this.#span, last - first);
    this.from = Math.min(Math.max(this.from, position - span, first), position, last - span);
    this.to = this.from + span;
  }

  /**
   * @param {number} factor
   * @param {Model} model
   */
  zoom(factor, { timeline, position }) {
    const span = Math.max(Math.round((this.to - this.from) / factor), FEWEST_FRAMES);
    this.#span = span < (timeline?.frames.length ?? 0) ? span : Infinity;
    this.from = position - Math.floor(span / 2);
  }
}

/** @param {Model} model */
function caption({ moment, frame }) {
  const first = moment.tick;
  if (!frame || !first) return "No tick yet";
  const time = typeof first.number === "number" ? ` · ${first.number.toFixed(2)} s` : "";
  return `${isTick(frame) ? "Tick" : "After tick"} ${counted(Number(first.value))}${time}`;
}

/** @param {{model: Model}} props */
export function Scrubber({ model }) {
  const { timeline, position } = model;
  const { survey, range } = useMemo(
    () => ({ survey: timeline && new Bands(timeline), range: new Range() }),
    [timeline],
  );
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const repaint = useRef(/** @type {(() => void) | undefined} */ (undefined));
  range.follow(model);
  useLayoutEffect(() => {
    if (!repaint.current) setTimeout(() => repaint.current?.(), REDRAW_MS);
    repaint.current = () => {
      repaint.current = undefined;
      if (canvas.current) paintStrip(canvas.current, survey?.update(), range);
    };
  });

  const isEmpty = !timeline?.frames.length;
  /** @type {(what: "error" | "change", direction: 1 | -1) => void} */
  const jump = (what, direction) => {
    const found = survey?.update().nearest(what, model.position, direction);
    if (found !== undefined) model.scrub(found);
    const missing = `${direction > 0 ? "later" : "earlier"} ${what === "error" ? what : "change of branch"}`;
    model.say(found === undefined ? `The timeline has no ${missing}.` : "");
  };
  /** @param {number} factor */
  const zoom = (factor) => {
    range.zoom(factor, model);
    model.changed();
  };
  /** @type {(id: string, sign: string, label: string, act: () => void) => import("preact").VNode} */
  const button = (id, sign, label, act) => (
    <button id={id} aria-label={label} title={label} disabled={isEmpty} onClick={act}>
      {sign}
    </button>
  );
  /** @param {KeyboardEvent} event */
  const pressed = (event) => {
    // At an end of the stretch in view, the slider itself would stop.
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    model.scrub(model.position + step);
    event.preventDefault();
  };
  return (
    <>
      <p id="moment">{caption(model)}</p>
      <div id="moves">
        <div class="group">
          {button("earlier-error", "‹!", "Earlier error", () => jump("error", -1))}
          {button("earlier-change", "«", "Earlier change of branch", () => jump("change", -1))}
          {button("earlier", "‹", "Earlier", () => model.scrub(model.position - 1))}
          {button("later", "›", "Later", () => model.scrub(model.position + 1))}
          {button("later-change", "»", "Later change of branch", () => jump("change", 1))}
          {button("later-error", "!›", "Later error", () => jump("error", 1))}
        </div>
        <button
          id="latest"
          class={model.isLatest || isEmpty ? "" : "primary"}
          onClick={() => model.scrub(undefined)}
        >
          Latest
        </button>
        <div class="group">
          {button("widen", "−", "Show more ticks", () => zoom(1 / 2))}
          {button("narrow", "+", "Show fewer ticks", () => zoom(2))}
        </div>
      </div>
      <div id="track" onWheel={({ deltaY }) => deltaY && zoom(deltaY < 0 ? 1.4 : 1 / 1.4)}>
        <canvas ref={canvas} aria-hidden="true" />
        <input
          id="scrub"
          type="range"
          aria-label="Timeline"
          aria-valuetext={caption(model)}
          disabled={isEmpty}
          min={range.from}
          max={range.to}
          value={position}
          onKeyDown={pressed}
          onInput={({ currentTarget: { value, max } }) =>
            model.scrub(value === max && model.isLatest ? undefined : Number(value))
          }
        />
      </div>
    </>
  );
}
