// Holds each event until the server has stored it, also across a reload or a closed tab.
//
// Streamlit drops widget events that come quickly. So the whole unacknowledged list is sent each
// time, one list at a time, and the server knows a second delivery by the event's token.

const RESEND_AFTER = 2000;

function token() {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (n) => n.toString(16).padStart(8, "0")).join("");
}

// A browser may refuse storage. The events are then held in memory alone.
function stored(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

function openOutbox(name, send) {
  const prefix = `doubleread ${name} `;
  const client = stored(() => (sessionStorage.doublereadClient ??= token())) ?? token();
  const kept = stored(() =>
    Object.keys(localStorage)
      .filter((key) => key.startsWith(prefix))
      .map((key) => JSON.parse(localStorage[key])),
  );
  let [sentAt, flight, request] = [0, null, null];

  const outbox = {
    pending: (kept ?? []).sort((a, b) => a.order - b.order),
    durable: kept !== undefined,
    add(event) {
      const order = Math.max(Date.now(), (outbox.pending.at(-1)?.order ?? 0) + 1);
      const whole = { ...event, token: token(), client, order };
      outbox.pending.push(whole);
      outbox.durable = stored(() => (localStorage[prefix + whole.token] = JSON.stringify(whole))) !== undefined;
      outbox.flush();
      return whole;
    },
    // Something to ask the server with the next list, such as a group's members.
    ask(question) {
      request = question;
      outbox.flush(true);
    },
    flush(evenIfEmpty = false) {
      if (flight && Date.now() - sentAt < RESEND_AFTER) return;
      if (!outbox.pending.length && !request && !evenIfEmpty) return;
      [sentAt, flight] = [Date.now(), token()];
      send({ name, flight, events: [...outbox.pending], request });
    },
    // Returns the events that are now stored, each with what the server said of it.
    acknowledge(receipts, answered) {
      const done = outbox.pending.filter((event) => event.token in receipts);
      outbox.pending = outbox.pending.filter((event) => !(event.token in receipts));
      for (const event of done) stored(() => localStorage.removeItem(prefix + event.token));
      if (answered === flight) flight = null;
      return done.map((event) => [event, receipts[event.token]]);
    },
    answered() {
      request = null;
    },
  };
  return outbox;
}

const SLOW_SAVING = 1500;

function showSaved(node, outbox) {
  const waiting = outbox.pending.length;
  const late = waiting && Date.now() - outbox.pending[0].order > SLOW_SAVING;
  const kept = outbox.durable ? "They are kept in this browser, and are sent as soon as it does." : "Keep this tab open.";
  node.textContent = !waiting ? "✓ All saved" : `${waiting} not yet saved${late ? `: the server has not answered. ${kept}` : "…"}`;
  node.className = late ? "saved late" : "saved muted";
}

// For as long as the widget is on the page. It has a `root` and an `outbox`.
function keepSending(widget, tick) {
  const timer = setInterval(() => {
    if (!widget.root.isConnected) return clearInterval(timer);
    widget.outbox.flush();
    tick();
  }, 500);
  addEventListener("beforeunload", (event) => widget.outbox.pending.length && !widget.outbox.durable && event.preventDefault());
}
