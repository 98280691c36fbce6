// The core of Review and Label. The browser moves on by itself, so a key press belongs to the item
// that is on screen, however far the server lags behind. Only the user ever replaces that item.
//
// A widget gives its `kind`: its `look` and `noun`, its `commands`, how to `render` it, and so on.

// What is on screen beside the item. Each item starts with this.
const FRESH_VIEW = { current: null, awaited: null, wide: false, draft: null, group: null, remark: null, overrule: false };

// Makes elements, and keeps each on the widget under its name.
function partsOf(queue) {
  return (name, tag, attributes = {}, ...children) => (queue[name] = element(tag, { class: name, ...attributes }, children));
}

const say = (queue, words) => queue.hint.replaceChildren(words);
const pendingOf = (queue) => outbox.pending.filter((event) => event.box === queue.data.box);
const unsaved = (queue) => pendingOf(queue).filter((event) => event.places && !queue.undone.has(event.token));
const answeredPlaces = (queue) => new Set(unsaved(queue).flatMap((event) => event.places));

function show(queue, item, view = {}) {
  Object.assign(queue, FRESH_VIEW, { current: item ? queue.kind.opened(queue, item) : null }, view);
  draw(queue);
}

function advance(queue) {
  const { items, spare = [], waiting } = queue.data;
  const [served, answered] = [[...items, ...spare], answeredPlaces(queue)];
  const undoing = new Set(pendingOf(queue).map((event) => event.undoes));
  const reopened = steps(queue).filter((step) => undoing.has(step.token) && step.item && step.item.id === step.places[0]);
  // What was skipped comes back only at the end, which is in sight once all the rest is here.
  const latest = (event) => event === unsaved(queue).findLast((later) => later.places.includes(event.places[0]));
  const skips = served.length === waiting ? unsaved(queue).filter((event) => event.kind === "skip" && latest(event)) : [];
  const next = [...reopened.map((step) => step.item), ...served].find((item) => !answered.has(item.id));
  show(queue, next ?? served.find((item) => item.id === skips[0]?.places[0]) ?? queue.kind.rest?.(queue));
}

// The user's answers and skips, the latest last: those that the server knows, and then this page's.
function steps(queue) {
  const own = new Set(queue.trail.map((step) => step.token));
  return [...queue.past.filter((step) => !own.has(step.token)), ...queue.trail.filter((step) => step.scope === queue.data.scope)];
}

const lastStep = (queue) => steps(queue).findLast(({ token }) => !queue.undone.has(token));

// An event that a key made is held for a moment, in case the key began a word: see queue_keys.js.
function send(queue, event, change = {}) {
  const { box, scope } = queue.data;
  const sent = outbox.add({ ...event, box, scope }, queue.press ? HOLD : 0);
  if (queue.press) Object.assign(queue.press, change, { event: sent });
  else outbox.flush();
  return sent;
}

// `event.places` are the items that it answers.
function record(queue, event, words, item = queue.current) {
  const step = { places: event.places, item, words, scope: queue.data.scope };
  step.token = send(queue, { ...event, document: item.document }, { step, again: () => record(queue, event, words, item) }).token;
  queue.trail.push(step);
  say(queue, words);
}

function undo(queue) {
  const step = lastStep(queue);
  if (!step) return say(queue, pendingOf(queue).length ? "Not undone: wait until all is saved." : "There is nothing to undo.");
  queue.undone.add(step.token);
  send(queue, { kind: "undo", undoes: step.token, recall: step.places[0] }, { step, again: () => undo(queue) });
  say(queue, `Undone: ${step.words ?? "your last answer."}`);
  show(queue, step.item, { awaited: step.item ? null : step });
}

// As if the key had never been pressed. What the server may have already gets its opposite.
function reverse(queue, { event, step }) {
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

function commandButtons(commands, look) {
  return Object.entries(commands).flatMap(([key, [label, act]]) => (label ? [keyButton(key.toUpperCase(), label, act, look)] : []));
}

function setText(node, words) {
  if (node.textContent !== words) node.textContent = words;
}

function renderStatus(queue) {
  const [waiting, why] = [outbox.waiting().length, delayInWords()];
  const { headline, done, all } = queue.kind.progress(queue);
  setText(queue.saved, !waiting ? "✓ All saved" : `${waiting} not yet saved${why ? `: ${why}` : "…"}`);
  queue.saved.className = why ? "saved late" : "saved muted";
  setText(queue.dropped, queue.refused ? `Refused, because no ${queue.kind.noun} was on screen: ${plural(queue.refused, "key")}.` : "");
  setText(queue.headline, headline);
  Object.assign(queue.bar, { max: all || 1, value: done });
  queue.root.classList.toggle("deaf", Boolean(queue.pause) || keysAreElsewhere());
}

function draw(queue) {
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

function buildQueue(parentElement, kind, data) {
  const queue = { kind, ...FRESH_VIEW, tick: () => renderStatus(queue) };
  const part = partsOf(queue);
  part(
    "root",
    "div",
    { class: `doubleread queue ${kind.look}`, tabindex: -1 },
    element("div", { class: "top" }, part("headline", "b"), part("saved", "span"), part("bar", "progress", { "aria-label": "Done" })),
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
function runQueue({ data, parentElement, setStateValue }, kind) {
  const queue = (outbox.queue = once(parentElement, () => buildQueue(parentElement, kind, data)));
  const anew = queue.data?.box !== data.box;
  const moved = anew || queue.data.sitting !== data.sitting;
  Object.assign(queue, { data, send: (list) => setStateValue("outbox", list) });
  if (anew) Object.assign(queue, { trail: [], past: [], undone: new Set(), refused: 0, picture: null });
  if (moved) endRun(queue);
  if (anew) outbox.forgetRequest();
  queue.past = data.trail ?? queue.past;
  for (const { token, undoes, places, scope } of pendingOf(queue).filter((event) => event.adopted)) {
    if (undoes) queue.undone.add(undoes);
    else if (!queue.trail.some((step) => step.token === token)) queue.trail.push({ token, places, scope });
  }
  for (const step of queue.trail.filter((step) => !step.words)) Object.assign(step, queue.past.find(({ token }) => token === step.token));
  for (const [event, outcome] of outbox.acknowledge(queue, data.reply).filter(([, outcome]) => outcome)) {
    const words = queue.trail.find((step) => step.token === event.token)?.words;
    queue.alerts.append(dismissible([words ?? (event.document && `In ${event.document}:`), outcome].filter(Boolean).join(" ")));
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
