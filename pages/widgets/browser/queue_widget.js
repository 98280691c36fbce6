// Builds the frame of Review and Label, and brings it up to date with what the server sends.
//
// A widget gives its `kind`: its `look` and `noun`, its `commands`, how to `render` it, and so on.

import { dismissible, element, once } from "./elements.js";
import { outbox } from "./outbox.js";
import { FRESH_VIEW, advance, draw, pendingOf, renderStatus, show } from "./queue.js";
import { endRun, listen } from "./queue_keys.js";

const LOADING = 5000; // ms; the longest that a queue takes to appear once its items are sent

// Makes elements, and keeps each on the widget under its name.
export function partsOf(queue) {
  return (name, tag, attributes = {}, ...children) =>
    (queue[name] = element(tag, { class: name, ...attributes }, children));
}

function buildQueue(parentElement, kind, data) {
  const queue = { kind, ...FRESH_VIEW, tick: () => renderStatus(queue) };
  const part = partsOf(queue);
  part(
    "root",
    "div",
    { class: `doubleread queue ${kind.look}`, tabindex: -1 },
    element(
      "div",
      { class: "top" },
      part("headline", "b"),
      part("saved", "span"),
      part("bar", "progress", { "aria-label": "Done" }),
    ),
    part("alerts", "div", { role: "alert" }),
    element(
      "div",
      { class: "work" },
      part("paused", "div", { role: "status" }),
      part("text", "div", { role: "region", tabindex: 0, "aria-label": "The document" }),
      part("question", "div", { "aria-live": "polite" }),
      element("p", { class: "muted said" }, part("hint", "span", { role: "status" }), " ", part("dropped", "b")),
      part("others", "div", { class: "keys" }),
    ),
    part("context", "aside"),
  );
  parentElement.append(queue.root);
  kind.build?.(queue, data);
  listen(queue);
  new ResizeObserver(() => queue.current && kind.renderText(queue)).observe(queue.text);
  document.fonts.ready.then(() => queue.current && kind.renderText(Object.assign(queue, { picture: null })));
  return queue;
}

// Runs whenever the server has sent something.
export function runQueue({ data, parentElement, setStateValue }, kind) {
  const queue = (outbox.queue = once(parentElement, () => buildQueue(parentElement, kind, data)));
  const anew = queue.data?.box !== data.box;
  const moved = anew || queue.data.sitting !== data.sitting;
  Object.assign(queue, { data, send: (list) => setStateValue("outbox", list) });
  if (anew) Object.assign(queue, { trail: [], past: [], undone: new Set(), refused: 0, picture: null });
  // While a queue is loading, the tab may store answers of which its first items know nothing.
  const isRecent = (event) => event.box === data.box && event.places && Date.now() - event.storedAt < LOADING;
  queue.overtaken = outbox.storedByTab.splice(0).filter(isRecent);
  if (moved) endRun(queue);
  if (anew) outbox.forgetRequest();
  queue.past = data.trail ?? queue.past;
  for (const { token, undoes, places, scope } of pendingOf(queue).filter((event) => event.adopted)) {
    if (undoes) queue.undone.add(undoes);
    else if (!queue.trail.some((step) => step.token === token)) queue.trail.push({ token, places, scope });
  }
  for (const step of queue.trail.filter((step) => !step.words))
    Object.assign(
      step,
      queue.past.find(({ token }) => token === step.token),
    );
  for (const [event, outcome] of outbox.acknowledge(queue, data.reply).filter(([, outcome]) => outcome)) {
    const words = queue.trail.find((step) => step.token === event.token)?.words;
    queue.alerts.append(
      dismissible([words ?? (event.document && `In ${event.document}:`), outcome].filter(Boolean).join(" ")),
    );
    if (outcome.startsWith("Not saved")) queue.undone.add(event.token);
  }
  kind.update(queue, anew);

  const { awaited } = queue;
  const recalled = awaited && [...(data.recalled ?? []), ...data.items].find((item) => item.id === awaited.places[0]);
  // Drawing the editor anew would take the focus, and the typed words, from its fields.
  if (!moved && queue.draft) renderStatus(queue);
  else if (!moved && (queue.current || (awaited && pendingOf(queue).length))) draw(queue);
  else if (!moved && recalled) show(queue, recalled);
  else advance(queue);
  outbox.flush();
}
