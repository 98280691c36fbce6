// The core of Review and Label. The browser moves on by itself, so a key press belongs to the item
// that is on screen, however far the server lags behind. Only the user ever replaces that item.

import { keyButton, keysAreElsewhere, plural } from "./elements.js";
import { delayInWords, outbox } from "./outbox.js";

export const HOLD = 800; // ms; keys that are no further apart may always be one word

// What is on screen beside the item. Each item starts with this.
export const FRESH_VIEW = {
  current: null,
  awaited: null,
  wide: false,
  draft: null,
  group: null,
  remark: null,
  overrule: false,
};

export const say = (queue, words) => queue.hint.replaceChildren(words);
export const pendingOf = (queue) => outbox.pending.filter((event) => event.box === queue.data.box);
const unsaved = (queue) => pendingOf(queue).filter((event) => event.places && !queue.undone.has(event.token));
export const answeredPlaces = (queue) =>
  new Set([...unsaved(queue), ...queue.overtaken].flatMap((event) => event.places));

export function show(queue, item, view = {}) {
  Object.assign(queue, FRESH_VIEW, { current: item ? queue.kind.opened(queue, item) : null }, view);
  draw(queue);
}

export function advance(queue) {
  const { items, spare = [], waiting } = queue.data;
  const [served, answered] = [[...items, ...spare], answeredPlaces(queue)];
  const undoing = new Set(pendingOf(queue).map((event) => event.undoes));
  const reopened = steps(queue).filter(
    (step) => undoing.has(step.token) && step.item && step.item.id === step.places[0],
  );
  // What was skipped comes back only at the end, which is in sight once all the rest is here.
  const latest = (event) => event === unsaved(queue).findLast((later) => later.places.includes(event.places[0]));
  const skips =
    served.length === waiting ? unsaved(queue).filter((event) => event.kind === "skip" && latest(event)) : [];
  const next = [...reopened.map((step) => step.item), ...served].find((item) => !answered.has(item.id));
  show(queue, next ?? served.find((item) => item.id === skips[0]?.places[0]) ?? queue.kind.rest?.(queue));
}

// The user's answers and skips, the latest last: those that the server knows, and then this page's.
function steps(queue) {
  const own = new Set(queue.trail.map((step) => step.token));
  return [
    ...queue.past.filter((step) => !own.has(step.token)),
    ...queue.trail.filter((step) => step.scope === queue.data.scope),
  ];
}

export const lastStep = (queue) => steps(queue).findLast(({ token }) => !queue.undone.has(token));

// An event that a key made is held for a moment, in case the key began a word: see queue_keys.js.
function send(queue, event, change = {}) {
  const { box, scope } = queue.data;
  const sent = outbox.add({ ...event, box, scope }, queue.press ? HOLD : 0);
  if (queue.press) Object.assign(queue.press, change, { event: sent });
  else outbox.flush();
  return sent;
}

// `event.places` are the items that it answers.
export function record(queue, event, words, item = queue.current) {
  const step = { places: event.places, item, words, scope: queue.data.scope };
  step.token = send(
    queue,
    { ...event, document: item.document },
    { step, again: () => record(queue, event, words, item) },
  ).token;
  queue.trail.push(step);
  say(queue, words);
}

export function undo(queue) {
  const step = lastStep(queue);
  if (!step)
    return say(queue, pendingOf(queue).length ? "Not undone: wait until all is saved." : "There is nothing to undo.");
  queue.undone.add(step.token);
  send(queue, { kind: "undo", undoes: step.token, recall: step.places[0] }, { step, again: () => undo(queue) });
  say(queue, `Undone: ${step.words ?? "your last answer."}`);
  show(queue, step.item, { awaited: step.item ? null : step });
}

// As if the key had never been pressed. What the server may have already gets its opposite.
export function reverse(queue, { event, step }) {
  const unsent = outbox.canWithdraw(event);
  if (unsent) outbox.withdraw(event);
  if (event.kind !== "undo") {
    if (!unsent && !queue.undone.has(step.token)) send(queue, { kind: "undo", undoes: step.token });
    queue.undone.add(step.token);
  } else if (unsent) queue.undone.delete(step.token);
  else {
    step.token = send(queue, { kind: "redo", redoes: step.token, places: step.places }).token;
    if (!queue.trail.includes(step)) queue.trail.push(Object.assign(step, { scope: queue.data.scope }));
  }
}

export function commandButtons(commands, look) {
  return Object.entries(commands).flatMap(([key, [label, act]]) =>
    label ? [keyButton(key.toUpperCase(), label, act, look)] : [],
  );
}

function setText(node, words) {
  if (node.textContent !== words) node.textContent = words;
}

export function renderStatus(queue) {
  const [waiting, why] = [outbox.waiting().length, delayInWords()];
  const { headline, done, all } = queue.kind.progress(queue);
  setText(queue.saved, !waiting ? "✓ All saved" : `${waiting} not yet saved${why ? `: ${why}` : "…"}`);
  queue.saved.className = why ? "saved late" : "saved muted";
  setText(
    queue.dropped,
    queue.refused ? `Refused, because no ${queue.kind.noun} was on screen: ${plural(queue.refused, "key")}.` : "",
  );
  setText(queue.headline, headline);
  Object.assign(queue.bar, { max: all || 1, value: done });
  queue.root.classList.toggle("deaf", Boolean(queue.pause) || keysAreElsewhere());
}

export function draw(queue) {
  const { root, kind, current } = queue;
  const focused = () => root.getRootNode().activeElement;
  const hadFocus = focused();
  root.dataset[kind.noun] = current?.id ?? "";
  root.classList.toggle("empty", !current);
  if (!current) queue.picture = null;
  kind.render(queue);
  renderStatus(queue);
  // Drawing anew can remove the button that had the focus. From elsewhere it is never taken.
  if (hadFocus && !focused()) root.focus({ preventScroll: true });
}
