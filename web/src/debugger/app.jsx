// The debugger's page, which is drawn at most once for each frame of the screen.
import { render } from "preact";
import { Model } from "./model.js";
import { Agents } from "./views/agents.jsx";
import { Board } from "./views/board.jsx";
import { Breakpoints } from "./views/breakpoints.jsx";
import { Details } from "./views/details.jsx";
import { Alerts, Header } from "./views/header.jsx";
import { Keys, onShortcut } from "./views/keys.jsx";
import { Panels, Splitter } from "./views/panels.jsx";
import { Tabs } from "./views/parts.jsx";
import { Problems } from "./views/problems.jsx";
import { Profile } from "./views/profile.jsx";
import { Scrubber } from "./views/scrubber.jsx";
import { TreePane } from "./views/tree-pane.jsx";

/** @param {{model: Model, panels: Panels}} props */
function Crowd({ model, panels }) {
  const count = model.problems.total || model.notices.size;
  const tabs = [
    { id: "agent-list", title: "Agents", body: () => <Agents model={model} /> },
    { id: "problems", title: "Problems", count, body: () => <Problems model={model} /> },
  ];
  return (
    <nav aria-label="Agents and problems">
      <Tabs
        label="Agents and problems"
        tabs={tabs}
        chosen={panels.tabs.left}
        choose={(tab) => panels.open("left", tab)}
      />
      <Splitter panels={panels} edge="left" label="Width of the agents" />
    </nav>
  );
}

/** @param {{model: Model, panels: Panels}} props */
function Inspector({ model, panels }) {
  const tabs = [
    { id: "board", title: "Blackboard", body: () => <Board model={model} /> },
    { id: "profile", title: "Profile", body: () => <Profile model={model} /> },
    { id: "breakpoints", title: "Breakpoints", body: () => <Breakpoints model={model} /> },
  ];
  return (
    <aside>
      <Splitter panels={panels} edge="right" label="Width of the details" />
      <Details model={model} />
      <Splitter panels={panels} edge="explain" label="Height of the explanation" />
      <Tabs
        label="Details"
        tabs={tabs}
        chosen={panels.tabs.right}
        choose={(tab) => panels.open("right", tab)}
      />
    </aside>
  );
}

/** @param {{model: Model, panels: Panels}} props */
function App({ model, panels }) {
  const { sizes, shown } = panels;
  const style = Object.fromEntries(
    Object.entries(sizes).map(([edge, size]) => [`--${edge}`, `${size}px`]),
  );
  return (
    <div id="debugger" style={style}>
      <Header model={model} panels={panels} />
      {shown.agents && <Crowd model={model} panels={panels} />}
      <TreePane model={model}>
        <Alerts model={model} panels={panels} />
      </TreePane>
      {(shown.agents || shown.details) && (
        <Splitter panels={panels} edge="bottom" label="Height of the panels" />
      )}
      {shown.details && <Inspector model={model} panels={panels} />}
      <footer aria-label="Timeline" hidden={!shown.timeline}>
        <Scrubber model={model} />
      </footer>
      <Keys />
    </div>
  );
}

/**
 * Connects to the game, and fills `root` with the debugger.
 * @param {HTMLElement} root
 */
export function startDebugger(root) {
  let scheduled = false;
  const draw = () => {
    scheduled = false;
    const title = model.timeline ? `${model.timeline.agent} · Tickwood` : "Tickwood";
    if (document.title !== title) document.title = title;
    render(<App model={model} panels={panels} />, root);
  };
  const changed = () => {
    if (!scheduled) requestAnimationFrame(draw);
    scheduled = true;
  };
  const [model, panels] = [new Model(changed), new Panels(changed)];
  addEventListener("keydown", (event) => onShortcut(event, model, panels));
  addEventListener("resize", changed);
  addEventListener("dragover", (drag) => drag.preventDefault());
  addEventListener("drop", (drop) => {
    const file = drop.dataTransfer?.files[0];
    drop.preventDefault();
    if (file) model.open(file.name, file);
  });
  draw();
}
