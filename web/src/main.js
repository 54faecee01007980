import { startDebugger } from "./debugger/app.jsx";
import { byId } from "./dom.js";
import { defineMarks } from "./tree/marks.js";

defineMarks();
startDebugger(byId("root"));
