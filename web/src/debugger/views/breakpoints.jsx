// The breakpoints that are armed in the game, whatever the page shows.
/** @import {Model} from "../model.js" */

/** @param {{model: Model}} props */
export function Breakpoints({ model }) {
  const { breakpoints, connection } = model;
  if (breakpoints.length === 0) {
    return <p class="note">None yet. Select a node and choose when to pause.</p>;
  }
  return (
    <ul id="breakpoint-list">
      {breakpoints.map((breakpoint) => {
        const { id, path, on, name = "every agent", condition, fault, waiting } = breakpoint;
        return (
          <li key={id} class="spread">
            <button class="finding" onClick={() => model.visit(breakpoint)}>
              {path}
              <small>
                {`on ${on}, for ${name}`}
                {condition && [", if ", <code>{condition}</code>]}
              </small>
              {waiting && (
                <small>{`The game has no such ${breakpoint.name ? "agent" : "tree"} yet.`}</small>
              )}
              {fault && <small class="warning">{fault}</small>}
            </button>
            <button
              aria-label={`Remove ${path} on ${on}`}
              disabled={!connection.isOpen}
              onClick={() => model.removeBreakpoint(breakpoint)}
            >
              Remove
            </button>
          </li>
        );
      })}
    </ul>
  );
}
