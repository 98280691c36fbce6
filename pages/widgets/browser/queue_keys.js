// Which keys and clicks are meant as answers.
//
// A word can begin with answer keys, and at that moment nothing tells it from quick answers. But
// prose soon comes to a character that is no key here, if only a space. That character takes back
// the keys that led up to it, and then no key decides until the user says that the typing is over.
// A key's event is held for a moment, so that at a usual pace the server never hears of the word.

import { FIELDS, element, keyButton, keysAreElsewhere } from "./elements.js";
import { outbox } from "./outbox.js";
import { FRESH_VIEW, HOLD, advance, draw, lastStep, renderStatus, reverse, say } from "./queue.js";

const SLACK = 2.5; // and so may those within this many times the typist's own pace
const WORD = 12; // the most answer keys with which a word or number is taken to begin
const SHORT_WORD = 5; // and the most where it is in doubt whether there is a word at all
const [PACE_KEYS, PACE_WAIT] = [4, 1000]; // the pace is judged after so many stray keys, or a silence of so many ms
const APART = 3000; // ms; a stray key or two after so long need not be typing
const HASTY = 500; // ms; nobody reads an item, and decides to edit it, in less
const isText = (key) => Array.from(key).length === 1 || ["Backspace", "Dead", "Process"].includes(key);
const viewOf = (queue) => Object.fromEntries(Object.keys(FRESH_VIEW).map((name) => [name, queue[name]]));

// What came before is no part of any word that follows.
export function endRun(queue) {
  clearTimeout(queue.paceTimer);
  Object.assign(queue, { run: [], typed: [] });
}

function joinRun(queue, key, at) {
  const press = { key: key.toLowerCase(), at, view: viewOf(queue) };
  queue.run = [...queue.run.slice(-WORD), press];
  return press;
}

// The last presses that follow each other, and lead up to the time `at`, with no longer gap.
function wordBefore(run, at, gap) {
  const start = run.findLastIndex((press, i) => (run[i + 1]?.at ?? at) - press.at > gap) + 1;
  if (run.length - start <= WORD) return run.slice(start);
  // So many keys hold real answers. Only their end can be spelled like a word or a number.
  const isSpelled = (keys) => /^\d*\D*\d*$/.test(keys) && !/(\D)\1\1/.test(keys);
  const last = run.slice(-WORD);
  return last.slice(
    last.findIndex((_, i) =>
      isSpelled(
        last
          .slice(i)
          .map((press) => press.key)
          .join(""),
      ),
    ),
  );
}

function takeBack(queue, word) {
  const fresh = word.filter((press) => !press.takenBack);
  const changes = fresh.filter((press) => press.event);
  // Words in the comment field are welcome there, unless they began outside it.
  if (!queue.pause && !changes.length) return;
  queue.pause ??= { view: viewOf(queue), changes: [] };
  queue.pause.changes.unshift(...changes);
  for (const press of changes.toReversed()) reverse(queue, press);
  for (const press of fresh) press.takenBack = true;
  if (queue.root.getRootNode().activeElement?.matches(FIELDS)) queue.root.focus({ preventScroll: true });
  const last = lastStep(queue)?.words;
  say(queue, last ? `Your last answer stands: ${last}` : "");
  renderPause(queue);
  if (fresh.length) restore(queue, fresh[0].view);
}

function restore(queue, view) {
  Object.assign(queue, view);
  (view.current || view.awaited ? draw : advance)(queue);
}

// A slow typist's word began longer ago than HOLD, which shows only as the typing goes on.
function takeBackAtPace(queue) {
  const { run, typed, pause } = queue;
  const gaps = typed
    .slice(1)
    .map(({ at }, i) => at - typed[i].at)
    .sort((a, b) => a - b);
  const [pace, strays] = [gaps[(gaps.length - 1) >> 1], typed.filter(({ stray }) => stray).length];
  const lead = typed[0].at - (run.at(-1)?.at ?? -Infinity);
  const isProse = strays > 2 || (strays === 2 && pace < APART);
  // One stray letter is a slip of the finger, or the end of a word such as “no”.
  const mayBeWord = pause && /\p{L}/u.test(typed[0].key) && lead < APART;
  if (!isProse && !mayBeWord) return;
  const word = wordBefore(run, typed[0].at, Math.max(HOLD, SLACK * (isProse ? pace : lead)));
  // After a slip, or before a comment, a long series is one of answers.
  if ((isProse && pause) || word.length <= SHORT_WORD) takeBack(queue, word);
}

function noteTyping(queue, { key, timeStamp: at }, stray) {
  const isPaceKnown = () => queue.typed.filter((typed) => typed.stray).length >= PACE_KEYS;
  if (isPaceKnown()) return;
  if (queue.typed.push({ key, at, stray }) === 1) takeBack(queue, wordBefore(queue.run, at, HOLD));
  clearTimeout(queue.paceTimer);
  if (isPaceKnown()) takeBackAtPace(queue);
  else queue.paceTimer = setTimeout(() => takeBackAtPace(queue), PACE_WAIT);
}

function resume(queue) {
  endRun(queue);
  if (!queue.pause) return;
  queue.pause = null;
  renderPause(queue);
}

function renderPause(queue) {
  if (!queue.pause) return queue.paused.replaceChildren();
  const { changes, view } = queue.pause;
  const keys = changes.map((press) => press.key.toUpperCase()).join(" ");
  const putBack = () => {
    for (const press of changes) press.again();
    restore(queue, view);
  };
  queue.paused.replaceChildren(
    element(
      "p",
      {},
      element("b", {}, "That looks like typing, so the keys are off."),
      keys && ` Taken back as the start of a word: ${keys}.`,
    ),
    element(
      "div",
      { class: "keys" },
      keyButton("Esc", "Go on", () => resume(queue), "main"),
      keys && element("button", { onclick: putBack }, changes.length > 1 ? "I meant those keys" : "I meant that key"),
    ),
  );
  queue.paused.scrollIntoView({ block: "nearest" });
}

// A key that has a meaning in this widget, if not at the item on screen.
function pressCommand(queue, { key, timeStamp: at }) {
  const { answers, others } = queue.kind.commands(queue);
  const command = { ...answers, ...others }[key.toLowerCase()];
  const before = queue.run.at(-1);
  queue.press = joinRun(queue, key, at);
  queue.root.focus({ preventScroll: true });
  if (command) command[1]();
  else {
    queue.refused += !queue.current;
    say(queue, queue.current ? `${key.toUpperCase()} does nothing here, so nothing was decided.` : "");
  }
  queue.press = null;
  if (before && at - before.at <= HOLD) {
    queue.run.forEach(({ event }, i) => event && outbox.hold(event, i < queue.run.length - WORD ? 0 : HOLD));
  }
  outbox.flush();
  renderStatus(queue);
}

// Returns whether the widget took the key.
function pressKey(queue, event) {
  const { key, timeStamp: at } = event;
  const [target, { kind }] = [event.composedPath()[0], queue];
  if (keysAreElsewhere()) return endRun(queue);
  if (target.matches?.(FIELDS)) {
    if (isText(key)) noteTyping(queue, event, true);
    else if (["Enter", "Escape", "Tab"].includes(key)) endRun(queue);
    return Boolean(queue.pause) || kind.pressInField?.(queue, event);
  }
  const isCommand = kind.keys(queue).includes(key.toLowerCase()) && key.length === 1;
  if (queue.pause) {
    if (key === "Escape") resume(queue);
    else if (queue.paused.contains(target) && (key === "Enter" || key === " ")) return false;
    else if (isText(key)) noteTyping(queue, event, !isCommand);
    return isText(key) || key === "Escape" || key === "Enter";
  }
  // A key that is held down must not settle items that nobody saw.
  if (event.repeat && (isCommand || key === "Enter")) return true;
  if (kind.pressOther(queue, event)) {
    // The editor's comma and full stop may be a sentence's.
    if (isText(key)) joinRun(queue, key, at);
    else endRun(queue);
    return true;
  }
  if (key === "Tab") endRun(queue);
  const before = queue.run.at(-1);
  // A space by itself scrolls the page, or works the control that has the focus.
  if (!isText(key) || (key === " " && !(at - before?.at < APART))) return false;
  // After these the rest of a word, as in “uncertain”, would go into a field or the editor.
  const hasty = kind.opensPanel?.includes(key.toLowerCase()) && before?.event?.places && at - before.at < HASTY;
  if (queue.typed.length) endRun(queue);
  if (isCommand && !hasty) pressCommand(queue, event);
  else {
    queue.pause = { view: viewOf(queue), changes: [] };
    noteTyping(queue, event, true);
  }
  return true;
}

export function listen(queue) {
  const on = (type, handle) => {
    const heard = (event) => {
      if (!queue.root.isConnected) return document.removeEventListener(type, heard, true);
      if (!handle(event)) return;
      event.preventDefault();
      event.stopPropagation();
    };
    document.addEventListener(type, heard, true);
  };
  on("keydown", (event) => event.key && !(event.ctrlKey || event.metaKey || event.altKey) && pressKey(queue, event));
  let last;
  on("click", (event) => {
    // Not every phone counts a double tap.
    const retapped =
      event.pointerType === "touch" &&
      event.timeStamp - last?.timeStamp < 350 &&
      Math.hypot(event.x - last.x, event.y - last.y) < 30;
    const onButton = event.composedPath().some((node) => node.tagName === "BUTTON" && queue.root.contains(node));
    last = event;
    // By the second click, the next item's answer lies under the pointer.
    if (onButton && (event.detail > 1 || retapped)) {
      if (!queue.hint.querySelector("b")) queue.hint.append(" ", element("b", {}, "A double click counts once."));
      return true;
    }
    resume(queue);
  });
}
