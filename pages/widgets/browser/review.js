// The review widget. The browser moves on by itself, so a key press belongs to the dispute that is
// on screen, however far the server lags behind. Only the reviewer ever replaces that dispute.

function documentOf(review, name) {
  const found = review.data.documents[name] ?? review.current.source;
  return { ...found, chars: (review.chars[name] ??= Array.from(found.text)) };
}

const extentOf = (item) => item.extent ?? [0, 0];
const usualConcept = (review) => review.current.versions[0]?.spans[0].concept ?? Object.keys(review.data.guidelines)[0];

function unsaved(review) {
  const undone = new Set(review.outbox.pending.map((event) => event.undoes));
  return review.outbox.pending.filter((event) => event.kind !== "undo" && !undone.has(event.token));
}

function show(review, item) {
  const source = item && (review.data.documents[item.document] ?? item.source);
  Object.assign(review, { current: item && { ...item, source }, draft: null, group: null, wide: false });
  review.comment.value = review.cause.value = "";
  review.why.hidden = true;
  render(review);
}

function advance(review) {
  const taken = new Set(unsaved(review).flatMap((event) => event.answers.map((answer) => answer.place)));
  const next = review.data.items.find((item) => !taken.has(item.id));
  const { document } = review.data;
  // A document without an open dispute can still lack a span, or have one too many.
  const whole = !review.outbox.pending.length && review.data.documents[document] && { document, versions: [] };
  show(review, next ?? (whole || null));
}

const say = (review, message) => review.hint.replaceChildren(message);

function submit(review, kind, answers, words) {
  const shown = answers.some((one) => review.advised.has(review.group?.of ?? one.place));
  const extras = { comment: review.comment.value.trim(), cause: review.cause.value, shown };
  const event = review.outbox.add({ kind, answers, ...extras });
  review.trail.push({ token: event.token, item: review.current, words });
  review.said[event.token] = words;
  say(review, words);
}

// Exceptions are remembered, so that an undo does not tick them again.
const ticked = (review) => review.group?.members?.filter((member) => !review.unticked.has(member.id));

function answer(review, kind, spans, words) {
  const { current, group } = review;
  if (kind === "skip" && (review.comment.value.trim() || review.cause.value)) {
    return say(review, "Not skipped: a comment is kept only with an answer. Press F to flag it with your comment.");
  }
  const own = { document: current.document, place: current.id, spans, seen: current.seen };
  if (current.suspect?.problem === "missed") own.proposed = current.versions[0].spans[0];
  const members = ticked(review);
  if (group && !members?.length) return say(review, "Nothing was decided: no place is ticked yet.");
  const moved = (by) => spans.map((span) => ({ ...span, fragments: span.fragments.map(([s, e]) => [s + by, e + by]) }));
  const answers = members?.map((member) => ({
    document: member.document,
    place: member.id,
    spans: moved(member.start - current.extent[0]),
    seen: null,
  }));
  submit(review, kind, answers ?? [own], answers ? `${words}, in ${plural(answers.length, "place")}.` : `${words}.`);
  advance(review);
}

function undo(review) {
  const last = review.trail.pop();
  const undoes = last?.token ?? (review.outbox.pending.length ? unsaved(review).at(-1)?.token : review.data.undoable);
  if (!undoes) return say(review, "There is nothing to undo.");
  review.outbox.add({ kind: "undo", undoes });
  say(review, last ? `Undone: ${last.words}` : "Undone.");
  // Without a trail, the dispute comes back from the server, at the head of the queue.
  review.awaitsUndo = !last;
  show(review, last?.item ?? null);
}

function toggleGroup(review) {
  review.group = review.group ? null : { of: review.current.id, unticked: review.unticked, changed: () => renderQuestion(review) };
  if (review.group) review.outbox.ask({ group: review.current.id, token: (review.group.token = token()) });
  render(review);
}

function build(parentElement, data) {
  const review = { chars: {}, said: {}, unticked: new Set(), advised: new Set() };
  const part = partsOf(review);
  const causes = data.causes.map((cause) => element("option", {}, cause));
  buildQueue(review, parentElement, "review", "Settled");
  review.text.after(part("members", "div", { class: "group" }));
  review.others.after(
    part(
      "why",
      "div",
      {},
      part("comment", "input", { "aria-label": "Comment", placeholder: "A comment to go with your next answer (optional)" }),
      part("cause", "select", { "aria-label": "Cause" }, element("option", { value: "" }, "Cause (optional)"), causes),
    ),
  );
  review.text.onmouseup = (event) => review.current && selected(review, event);
  review.cause.onchange = () => review.root.focus();
  review.root.onkeydown = (event) => {
    if (!event.target.matches("input:not([type=checkbox]), select") || !["Enter", "Escape"].includes(event.key)) return;
    review.root.focus();
    // Words that were typed to be found lead back to the keys, so that the concept can follow.
    if (event.target.matches(".find")) render(review);
    else if (review.draft) press(review, event.key, event);
  };
  onKeys(review.root, (key, event) => press(review, key, event));
  new ResizeObserver(() => review.current && !review.group && renderText(review)).observe(review.text);
  document.fonts.ready.then(() => review.current && renderText(Object.assign(review, { picture: null })));
  keepSending(review, () => renderStatus(review));
  return review;
}

export default function ({ data, parentElement, setStateValue }) {
  const review = once(parentElement, () => build(parentElement, data));
  const before = review.data;
  Object.assign(review, { data, send: (list) => setStateValue("outbox", list) });
  if (before?.outbox !== data.outbox) {
    Object.assign(review, { outbox: openOutbox(data.outbox, (list) => review.send(list)), trail: [], refused: 0, chars: {} });
    rememberName(data.cookie, data.reviewer);
  }
  for (const [event, outcome] of review.outbox.acknowledge(data.receipts, data.flight)) {
    if (outcome) addAlert(review, event.answers && `In ${event.answers[0].document}:`, review.said[event.token], outcome);
  }
  if (data.group && data.group.token === review.group?.token && !review.group.members) {
    const taken = new Set(unsaved(review).flatMap((event) => event.answers.map((one) => one.place)));
    Object.assign(review.group, data.group, { members: data.group.members.filter((member) => !taken.has(member.id)) });
  }
  if (!review.group || review.group.members) review.outbox.answered();
  review.awaitsUndo &&= review.outbox.pending.length > 0;

  // What is known about the dispute on screen may grow, but an unseen decision there stays unseen.
  const fresh = data.items.find((item) => item.id === review.current?.id);
  if (fresh) Object.assign(review.current, { alike: fresh.alike, elsewhere: fresh.elsewhere, suggestion: fresh.suggestion });
  const changed = before?.sitting !== data.sitting || before?.outbox !== data.outbox;
  if (changed) review.root.focus({ preventScroll: true });
  // Drawing the editor anew would take the focus, and the typed words, from its fields.
  if (review.draft && !changed) renderStatus(review);
  else if (review.awaitsUndo || (review.current && !changed)) render(review);
  else advance(review);
  review.outbox.flush();
}
