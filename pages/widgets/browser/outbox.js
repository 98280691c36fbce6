// Holds each event until the server has stored it, also across a reload or a closed tab.
//
// Streamlit drops widget events that come quickly. So the whole unacknowledged list is sent each
// time, one list at a time, and the server knows a second delivery by the event's token.
// A tab has one outbox. The queue on the page carries it, or else the tab's own widget.

const EVENT_PREFIX = "doubleread event ";
export const [RESEND_AFTER, ABANDONED_AFTER, SLOW_SAVING] = [2000, 1000, 1500]; // ms

export function token() {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (n) => n.toString(16).padStart(8, "0")).join("");
}

// A browser may refuse storage. The events are then held in memory alone.
export function stored(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export const appState = (name) =>
  document.querySelector("[data-testid=stApp]")?.getAttribute(`data-test-${name}-state`);

function openOutbox() {
  const client = stored(() => (sessionStorage.doublereadClient ??= token())) ?? token();
  const [known, sent, elsewhere] = [new Set(), new Set(), new Set()];
  let [flight, request, cutOff] = [null, null, false];

  const keep = (event) =>
    (outbox.durable = stored(() => (localStorage[EVENT_PREFIX + event.token] = JSON.stringify(event))) !== undefined);
  const drop = (gone) => {
    outbox.pending = outbox.pending.filter((event) => !gone.includes(event));
    for (const event of gone) stored(() => localStorage.removeItem(EVENT_PREFIX + event.token));
  };
  const unknown = () =>
    stored(() =>
      Object.keys(localStorage)
        .filter((key) => key.startsWith(EVENT_PREFIX) && !known.has(key.slice(EVENT_PREFIX.length)))
        .map((key) => JSON.parse(localStorage[key])),
    ) ?? [];
  // Those from before a reload, and those that another tab has not got through.
  const adopt = () => {
    for (const event of unknown().filter(
      (event) => event.client === client || event.due + ABANDONED_AFTER < Date.now(),
    )) {
      known.add(event.token);
      outbox.pending.push({ ...event, due: Math.min(event.due, Date.now()), adopted: true });
    }
    outbox.pending.sort((a, b) => a.order - b.order);
  };
  const carrier = () => [outbox.queue, outbox.tab].find((widget) => widget?.root.isConnected);

  const outbox = {
    pending: [],
    durable: true,
    storedByTab: [], // the latest that the tab's widget got through, each with when
    trouble: {}, // by box: why the server could not store its events
    waiting: () => outbox.pending.filter((event) => !elsewhere.has(event.box)),
    isEmptyInEveryTab: () => ![...outbox.pending, ...unknown()].some((event) => !elsewhere.has(event.box)),
    add(event, hold = 0) {
      const order = Math.max(Date.now(), (outbox.pending.at(-1)?.order ?? 0) + 1);
      const whole = { ...event, token: token(), client, order, due: Date.now() + hold };
      known.add(whole.token);
      outbox.pending.push(whole);
      keep(whole);
      return whole;
    },
    canWithdraw: (event) => !sent.has(event.token) && Date.now() < event.due + ABANDONED_AFTER,
    withdraw: (event) => drop([event]),
    // It is sent no sooner than this many ms from now.
    hold(event, hold) {
      if (outbox.canWithdraw(event)) keep(Object.assign(event, { due: Date.now() + hold }));
    },
    // Something to ask the server with the next list, such as a group's members.
    ask(question) {
      request = question;
      outbox.flush();
    },
    forgetRequest: () => (request = null),
    flush() {
      const by = carrier();
      if (!by || (flight && Date.now() - flight.at < RESEND_AFTER)) return;
      // The tab's widget runs the whole page anew, so it neither interrupts a run nor insists.
      if (by === outbox.tab && appState("script") !== "notRunning") return;
      const sendable = outbox.waiting().filter((event) => by === outbox.queue || !outbox.trouble[event.box]);
      const held = sendable.findIndex((event) => event.due > Date.now());
      const events = held < 0 ? sendable : sendable.slice(0, held);
      const asked = by === outbox.queue ? request : null;
      if (!events.length && !asked) return;
      // A server that has restarted ignores a queue until the whole page has run again.
      if (flight && cutOff && appState("connection") === "CONNECTED") {
        cutOff = false;
        outbox.tab?.wake();
      }
      for (const event of events) sent.add(event.token);
      flight = { token: token(), at: Date.now(), request: asked };
      by.send({ flight: flight.token, events, request: asked });
    },
    // Returns the events that are now stored, each with what the server said of it.
    // Only the carrier's reply counts, since a queue's items must be as new as its receipts.
    acknowledge(widget, reply) {
      if (widget !== carrier() || !reply.flight || reply.flight === widget.heard) return [];
      widget.heard = reply.flight;
      const done = outbox.pending.filter((event) => event.token in reply.receipts);
      drop(done);
      if (widget === outbox.tab) outbox.storedByTab.push(...done.map((event) => ({ ...event, storedAt: Date.now() })));
      for (const box of reply.elsewhere) elsewhere.add(box);
      for (const event of done) delete outbox.trouble[event.box];
      Object.assign(outbox.trouble, reply.trouble);
      if (reply.flight === flight?.token) {
        if (request === flight.request) request = null;
        if (!Object.keys(reply.trouble).length) [flight, cutOff] = [null, false];
      }
      return done.map((event) => [event, reply.receipts[event.token]]);
    },
  };
  adopt();
  setInterval(() => {
    cutOff ||= appState("connection") !== "CONNECTED";
    adopt();
    outbox.flush();
    for (const widget of [outbox.queue, outbox.tab]) if (widget?.root.isConnected) widget.tick();
  }, 100);
  addEventListener("beforeunload", (event) => outbox.pending.length && !outbox.durable && event.preventDefault());
  return outbox;
}

export const outbox = openOutbox();

// Why answers are not saved, once that takes longer than usual.
export function delayInWords() {
  const [first] = outbox.waiting();
  const kept = outbox.durable ? "They are kept in this browser, and are sent again." : "Keep this tab open.";
  if (first && outbox.trouble[first.box]) return `${outbox.trouble[first.box]} ${kept}`;
  return first && Date.now() - first.due > SLOW_SAVING ? `the server has not answered. ${kept}` : "";
}
