// Joins the workspace to the page. It is drawn before the next event, so that no quick key goes
// to a field that is about to lose the focus.
import { render } from "preact";
import { byId } from "../dom.js";
import { defineMarks } from "../tree/marks.js";
import { bindKeys } from "./actions.js";
import { Canvas } from "./canvas.js";
import { Page } from "./views/page.jsx";
import { Workspace } from "./workspace.js";

let scheduled = false;

function changed() {
  if (!scheduled) queueMicrotask(draw);
  scheduled = true;
}

function draw() {
  scheduled = false;
  const { editor, wanted } = workspace;
  render(<Page workspace={workspace} canvas={canvas} />, byId("page"));
  canvas.render(editor);
  if (editor)
    document.title = `${editor.file.dirty ? "• " : ""}${editor.file.opened.name} – Tickwood`;
  workspace.wanted = undefined;
  // Of several selectors, the first that finds anything counts.
  const target = wanted
    ?.split(/,(?= #)/)
    .map((selector) => document.querySelector(selector))
    .find(Boolean);
  if (target instanceof HTMLElement) target.focus();
}

defineMarks();
const workspace = new Workspace(changed);
const canvas = new Canvas();
bindKeys(workspace);
addEventListener("beforeunload", (event) => {
  workspace.flush();
  if ([...workspace.editors.values()].some(({ file }) => !file.safe)) event.preventDefault();
});
workspace.start();
