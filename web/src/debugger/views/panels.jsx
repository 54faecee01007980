// Which panels are open and how large, as the user left them.

const KEY = "tickwood-panels";
const [LEAST, KEY_STEP] = [120, 24];
/** The same as in styles/layout.css. */
const NARROW = matchMedia("(max-width: 960px)");

/** @typedef {"left" | "right" | "bottom" | "explain"} Edge */

function remembered() {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "{}");
  } catch {
    return {};
  }
}

export class Panels {
  /** @type {Record<Edge, number>} In pixels. */
  sizes = { left: 230, right: 360, bottom: 250, explain: 340, ...remembered() };
  shown = { agents: !NARROW.matches, details: true, timeline: true };
  tabs = { left: "agent-list", right: "board" };

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
  }

  /** @param {keyof Panels["shown"]} panel */
  toggle(panel) {
    this.shown[panel] = !this.shown[panel];
    this.changed();
  }

  /**
   * @param {keyof Panels["tabs"]} side
   * @param {string} tab
   */
  open(side, tab) {
    this.tabs[side] = tab;
    this.shown[side === "left" ? "agents" : "details"] = true;
    this.changed();
  }

  /**
   * @param {Edge} edge
   * @param {number} size
   */
  resize(edge, size) {
    const room = edge === "left" || edge === "right" ? innerWidth / 2 : innerHeight - 2 * LEAST;
    this.sizes[edge] = Math.round(Math.max(Math.min(size, room), LEAST));
    this.changed();
    try {
      localStorage.setItem(KEY, JSON.stringify(this.sizes));
    } catch {
      // Without storage, the sizes last as long as the page.
    }
  }
}

/** For each edge, how far the panel grows as the pointer goes right and down. */
const GROWTH = { left: [1, 0], right: [-1, 0], bottom: [0, -1], explain: [0, 1] };
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {{panels: Panels, edge: Edge, label: string}} props */
export function Splitter({ panels, edge, label }) {
  const [across, down] = GROWTH[edge];
  /** @param {PointerEvent & {currentTarget: HTMLElement}} press */
  const drag = (press) => {
    const [bar, from] = [press.currentTarget, panels.sizes[edge]];
    press.preventDefault();
    bar.setPointerCapture(press.pointerId);
    bar.onpointermove = ({ clientX, clientY }) =>
      panels.resize(
        edge,
        from + across * (clientX - press.clientX) + down * (clientY - press.clientY),
      );
    bar.onlostpointercapture = () => (bar.onpointermove = null);
  };
  /** @param {KeyboardEvent} event */
  const nudge = ({ key }) => {
    const [x, y] = ARROWS[key] ?? [0, 0];
    if (x || y) panels.resize(edge, panels.sizes[edge] + KEY_STEP * (across * x + down * y));
  };
  return (
    <div
      class={`splitter ${edge}`}
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={across ? "vertical" : "horizontal"}
      aria-valuenow={panels.sizes[edge]}
      onPointerDown={drag}
      onKeyDown={nudge}
    />
  );
}
