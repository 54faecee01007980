// Joins the model to the views, which are drawn at most once for each frame of the screen.
import { AgentsView } from "./agents-view.js";
import { BoardView } from "./board-view.js";
import { BreakpointsView } from "./breakpoints-view.js";
import { DetailsView } from "./details-view.js";
import { HeaderView } from "./header-view.js";
import { bindShortcuts, bindTabs } from "./keyboard.js";
import { Model } from "./model.js";
import { ProfileView } from "./profile-view.js";
import { TimelineView } from "./timeline-view.js";
import { TreeView } from "./tree-view.js";

let scheduled = false;

function changed() {
  if (scheduled) return;
  scheduled = true;
  requestAnimationFrame(() => {
    scheduled = false;
    for (const view of views) view.render();
  });
}

const model = new Model(changed);
const views = [
  HeaderView,
  AgentsView,
  TreeView,
  DetailsView,
  BoardView,
  ProfileView,
  BreakpointsView,
  TimelineView,
].map((View) => new View(model));

bindShortcuts(model);
bindTabs(model);
addEventListener("resize", changed);
changed();
