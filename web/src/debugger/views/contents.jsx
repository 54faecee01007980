// What a table on the blackboard holds now, to any depth. The game is asked only for what is open.
/** @import {Model} from "../model.js" */
import { useEffect, useState } from "preact/hooks";
import { counted, messageOf } from "../../dom.js";

/** @typedef {{level: number, scope?: number, key: string, path: string[]}} Place */
/** @typedef {{rows: {key: string, text: string}[], more?: boolean, problem?: string}} Answer */

const REFRESH_MS = 400;
const AT_A_TIME = 50;

/** @param {{model: Model, place: Place, name: string, text: string}} props */
function Row({ model, place, name, text }) {
  const [isOpen, setOpen] = useState(false);
  const opens = text.startsWith("{");
  return (
    <>
      <div class="entry">
        {opens && (
          <button
            class="opener"
            aria-label={`Open ${name}`}
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          />
        )}
        <span title={name}>{name}</span>
        <output title={text}>{text}</output>
      </div>
      {opens && isOpen && (
        <Contents model={model} place={{ ...place, path: [...place.path, name] }} />
      )}
    </>
  );
}

/** @param {{model: Model, place: Place}} props */
export function Contents({ model, place }) {
  const [{ rows, more, problem }, setAnswer] = useState(/** @type {Answer} */ ({ rows: [] }));
  const [count, setCount] = useState(AT_A_TIME);
  useEffect(() => {
    let wanted = true;
    const ask = async () => {
      if (!wanted) return;
      const answer = await model.connection
        .request({ type: "contents", ...place, count })
        .catch((error) => ({ rows: [], problem: messageOf(error) }));
      if (wanted) setAnswer(answer);
      setTimeout(ask, REFRESH_MS);
    };
    ask();
    return () => void (wanted = false);
  }, [count]);
  return (
    <div class="contents">
      {rows.map(({ key, text }) => (
        <Row key={key} name={key} {...{ model, place, text }} />
      ))}
      {problem && <p class="note">{problem}</p>}
      {more && (
        <button class="link note" onClick={() => setCount(4 * count)}>
          {`More than these ${counted(rows.length)}…`}
        </button>
      )}
    </div>
  );
}
