// Small pieces that several panels use.
/** @import {ComponentChildren} from "preact" */

/**
 * Each status has a shape of its own, so that colour is never the only sign.
 * @param {{status: string}} props
 */
export const Mark = ({ status }) => (
  <svg class={`mark ${status}`} role="img" aria-label={status}>
    <use href={`#mark-${status}`} />
  </svg>
);

/**
 * Only the chosen panel is drawn, so the others cost nothing.
 * @param {{label: string, chosen: string, choose: (id: string) => void,
 *   tabs: {id: string, title: string, count?: number, body: () => ComponentChildren}[]}} props
 */
export function Tabs({ label, chosen, choose, tabs }) {
  const index = Math.max(
    tabs.findIndex(({ id }) => id === chosen),
    0,
  );
  /** @param {KeyboardEvent} event */
  const move = ({ key }) => {
    const step = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[key];
    if (!step) return;
    const { id } = tabs[(index + step) % tabs.length];
    choose(id);
    document.getElementById(`${id}-tab`)?.focus();
  };
  return (
    <div class="tabbed">
      <div class="tabs" role="tablist" aria-label={label} onKeyDown={move}>
        {tabs.map(({ id, title, count }, at) => (
          <button
            id={`${id}-tab`}
            role="tab"
            aria-selected={at === index}
            tabIndex={at === index ? 0 : -1}
            onClick={() => choose(id)}
          >
            {title}
            {count ? <span class="count">{count}</span> : null}
          </button>
        ))}
      </div>
      <section id={tabs[index].id} key={index} role="tabpanel" aria-label={tabs[index].title}>
        {tabs[index].body()}
      </section>
    </div>
  );
}
