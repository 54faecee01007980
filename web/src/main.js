import { startDebugger } from "./debugger/app.jsx";
import { byId } from "./dom.js";

startDebugger(byId("root"));
