// What belongs to the browser's tab on every page: who is answering, and the answers not yet saved.

import { dismissible, element } from "./elements.js";
import { RESEND_AFTER, appState, delayInWords, outbox, stored, token } from "./outbox.js";

function nameInTab(cookie) {
  const latest = document.cookie.split("; ").find((pair) => pair.startsWith(`${cookie}=`));
  return stored(() => sessionStorage.doublereadName) ?? decodeURIComponent(latest?.slice(cookie.length + 1) ?? "");
}

// The name is also the widget's state, which a server that has restarted is sent unasked.
function tellName(tab) {
  const { name, asks, cookie } = tab.data;
  if (name !== null && name !== tab.kept) {
    stored(() => (sessionStorage.doublereadName = name));
    document.cookie = `${cookie}=${encodeURIComponent(name)}; path=/; max-age=31536000; samesite=strict`;
    tab.kept = name;
  }
  const own = name ?? (asks ? nameInTab(cookie) : null);
  const unheard = asks && Date.now() - tab.toldAt > RESEND_AFTER;
  if (own === null || (own === tab.told && !unheard) || (!asks && appState("script") !== "notRunning")) return;
  Object.assign(tab, { told: own, toldAt: Date.now() });
  tab.set("name", own);
}

function renderUnsaved(tab) {
  const count = outbox.queue?.root.isConnected ? 0 : outbox.waiting().length;
  const [answers, why] = [count === 1 ? "1 answer is" : `${count} answers are`, delayInWords()];
  const unsaved =
    count && `${answers} not yet saved${why ? `: ${why}` : "."} Figures and downloads on this page lack them.`;
  const words = [unsaved, tab.deferred && "The export waits until every answer in this browser is saved."]
    .filter(Boolean)
    .join(" ");
  if (words === tab.words) return;
  tab.words = words;
  const retry =
    count > 0 &&
    Object.keys(outbox.trouble).length > 0 &&
    element("button", { onclick: () => (outbox.trouble = {}) }, "Try again");
  tab.unsaved.replaceChildren(words && element("p", {}, words, " ", retry));
}

function tick(tab) {
  tellName(tab);
  if (tab.deferred && outbox.isEmptyInEveryTab() && appState("script") === "notRunning") {
    tab.deferred = false;
    document.querySelector(".st-key-after-saving button")?.click();
  }
  renderUnsaved(tab);
}

function openTab() {
  const tab = { unsaved: element("div", {}), tick: () => tick(tab) };
  Object.assign(tab, { send: (list) => tab.set("outbox", list), wake: () => tab.set("wake", token()) });
  tab.notes = document.body.appendChild(element("div", { class: "doubleread-unsaved", role: "status" }, tab.unsaved));
  const defer = (event) => {
    if (!event.target.closest?.(".st-key-after-saving button") || outbox.isEmptyInEveryTab()) return;
    event.stopPropagation();
    tab.deferred = true;
  };
  addEventListener("click", defer, true);
  return tab;
}

export default function ({ data, parentElement, setStateValue }) {
  const tab = (outbox.tab ??= openTab());
  Object.assign(tab, { data, root: parentElement, set: setStateValue });
  for (const [event, outcome] of outbox.acknowledge(tab, data.reply)) {
    if (outcome) tab.notes.append(dismissible(`An answer${event.document ? ` in ${event.document}` : ""}: ${outcome}`));
  }
  tick(tab);
}
