// The agents that are stuck, dithering or raising, and the errors in full.
/** @import {Model} from "../model.js" */
import { counted } from "../../dom.js";

/** @param {{model: Model}} props */
export function Problems({ model }) {
  const { problems, total, monitored } = model.problems;
  const notices = [...model.notices].reverse();
  const reachable = model.connection.isOpen;
  return (
    <>
      {total === 0 && (
        <p class="note">
          {monitored
            ? "No agent is stuck, dithering or raising errors."
            : "Stuck and dithering agents are found only in a world that is monitored."}
        </p>
      )}
      {total > problems.length && (
        <p class="note">{`The worst ${problems.length} of ${counted(total)}`}</p>
      )}
      <ul id="problem-list">
        {problems.map((problem) => (
          <li key={`${problem.agent} ${problem.node} ${problem.kind}`}>
            <button class="finding" disabled={!reachable} onClick={() => model.visit(problem)}>
              <strong>{problem.name}</strong>{" "}
              <span class={`kind ${problem.kind}`}>{problem.kind}</span>
              <small>{problem.message}</small>
            </button>
          </li>
        ))}
      </ul>
      {notices.length > 0 && <h2>Log</h2>}
      <ul id="log">
        {notices.map(([key, { name, count, text }], index) => (
          <li key={key}>
            <details open={index === 0}>
              <summary>
                {name ?? "The debugger"}
                {count > 1 && <span class="note">{` first; ${counted(count)} times in all`}</span>}
              </summary>
              <pre>{text}</pre>
            </details>
          </li>
        ))}
      </ul>
    </>
  );
}
