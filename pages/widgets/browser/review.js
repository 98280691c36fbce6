// The review widget. The browser moves on by itself, so a key press belongs to the dispute that is
// on screen, however far the server lags behind. Only the reviewer ever replaces that dispute.

const AROUND = 170;
const TYPING = 700;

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

function say(review, message, lasting = false) {
  if (!lasting) return review.hint.replaceChildren(message);
  const line = element("p", {}, message, " ", element("button", { onclick: () => line.remove() }, "OK"));
  review.alerts.append(line);
}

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

function edit(review, kind, spans, mark) {
  const near = mark?.fragments[0] ?? extentOf(review.current);
  review.draft = { kind, mark, near, active: 0, spans: structuredClone(spans) };
  render(review);
  review.root.focus({ preventScroll: true });
}

function addSpan(review) {
  const { chars } = documentOf(review, review.current.document);
  edit(review, "add", spanBeside(chars, extentOf(review.current), usualConcept(review)));
}

// The spans that stand outside the dispute and can be changed, in the order of the text.
function standingSpans(review) {
  const marks = documentOf(review, review.current.document).marks.filter((mark) => isEditable(mark) && mark.place !== review.current.id);
  const places = new Map(marks.toReversed().map((mark) => [mark.place, mark]));
  return [...places.values()].sort((a, b) => a.fragments[0][0] - b.fragments[0][0] || a.place.localeCompare(b.place));
}

function changeSpan(review, chosen) {
  const { marks } = documentOf(review, review.current.document);
  edit(review, "span", marks.filter((mark) => mark.place === chosen.place), chosen);
}

function changeNearestSpan(review) {
  const [start, end] = extentOf(review.current);
  const gap = ({ fragments }) => Math.max(0, fragments[0][0] - end, start - fragments.at(-1)[1]);
  const [nearest] = standingSpans(review).sort((a, b) => gap(a) - gap(b));
  if (nearest) changeSpan(review, nearest);
  else say(review, "This document has no agreed span to change.");
}

function changeNextSpan(review, by) {
  const all = standingSpans(review);
  const at = all.findIndex((mark) => mark.place === review.draft.mark.place);
  if (all.length) changeSpan(review, all.at((at + by) % all.length));
}

function saveDraft(review, spans = review.draft.spans) {
  const { kind, mark } = review.draft;
  const plain = spans.map(({ fragments, concept, attributes }) => ({ fragments, concept, attributes }));
  if (kind === "edit") return answer(review, "edit", plain, "Saved your own version");
  if (kind === "add" && !plain.length) return say(review, "Select the words first.");
  const one = { document: review.current.document, place: mark?.place ?? null, spans: plain, seen: mark?.seen ?? null };
  const [done, words] = kind === "add" ? ["add", "Added the span."] : plain.length ? ["edit", "Changed the span."] : ["remove", "Removed the span."];
  submit(review, done, [one], words);
  show(review, review.current);
}

function toggleGroup(review) {
  review.group = review.group ? null : { of: review.current.id, unticked: review.unticked, changed: () => renderQuestion(review) };
  if (review.group) review.outbox.ask({ group: review.current.id, token: (review.group.token = token()) });
  render(review);
}

// A candidate cannot be both positive and negative.
function exclusive(versions) {
  const said = versions.flat().flatMap((span) => span.attributes.filter(([name]) => name === "label" || name === "status").map((pair) => [span.fragments, span.concept, ...pair]));
  const distinct = (length) => new Set(said.map((one) => JSON.stringify(one.slice(0, length)))).size;
  return distinct(3) < distinct(4);
}

// What can be done now: each has its key, its label and its effect.
function commands(review) {
  const { current, group } = review;
  const always = { u: ["Undo", () => undo(review)] };
  if (!current) return { answers: {}, others: always };
  const add = { a: ["Add a missed span", () => addSpan(review)], m: ["Modify an agreed span", () => changeNearestSpan(review)] };
  if (!current.id) return { answers: {}, others: { ...add, ...always } };
  const spans = current.versions.map((version) => version.spans);
  const { chars } = documentOf(review, current.document);
  const about = `“${quoteOf(chars, spans[0][0]).slice(0, 50)}”`;
  const choose = (kind, chosen, words) => () => answer(review, kind, chosen, words);
  const missed = current.suspect?.problem === "missed" && {
    y: ["Yes, add it", choose("add", spans[0], `Added ${about}`)],
    n: ["No, leave it out", choose("neither", [], `Left ${about} unmarked`)],
  };
  const disputed =
    spans.length === 1
      ? { y: ["Yes, keep it", choose("take", spans[0], `Kept ${about}`)], n: ["No, drop it", choose("neither", [], `Dropped ${about}`)] }
      : {
          ...Object.fromEntries(spans.map((one, i) => [i + 1, [null, choose(current.suspect && i ? "edit" : "take", one, `Took version ${i + 1} of ${about}`)]])),
          ...(!exclusive(spans) && { b: [spans.length > 2 ? "Keep all" : "Keep both", choose("both", spans.flat(), `Kept all versions of ${about}`)] }),
          n: [spans.length > 2 ? "None of them" : "Neither", choose("neither", [], `Dropped ${about}`)],
        };
  // Over a pair's candidates, the keys mean what they meant to the two coders.
  const unlabelled = spans[0][0].attributes.filter(([name]) => !["label", "time", "status"].includes(name));
  const as = (label) => choose("edit", [{ ...spans[0][0], attributes: [...unlabelled, ["label", label]] }], `Labelled ${about} ${label}`);
  // A positive may need its time, so P takes a coder's own.
  const positive = spans.filter(([span]) => valuesOf(span, "label").includes("positive"));
  const labelled = review.data.candidates && spans.length === 2;
  const p = labelled && positive.length === 1 && { p: [answerWords(positive[0][0]), choose("take", positive[0], `Labelled ${about} positive`)] };
  const labels = labelled && {
    n: ["Negative", as("negative")],
    i: ["Invalid", as("invalid")],
    x: ["Leave it out", choose("neither", [], `Left out ${about}`)],
  };
  const answers = missed || { ...p, ...disputed, ...labels };
  const explain = () => {
    review.why.hidden = false;
    review.comment.focus();
  };
  const comment = { c: ["Comment or cause", explain] };
  if (group) return { answers, others: { g: [null, () => toggleGroup(review)], ...comment, ...always } };
  const widen = () => render(Object.assign(review, { wide: !review.wide }));
  const repeated = current.alike > 1 && current.status === "open";
  return {
    answers: { ...answers, ...(repeated && { g: [`Answer for ${current.alike === 2 ? "both" : `all ${current.alike}`} like this…`, () => toggleGroup(review)] }) },
    others: {
      s: ["Skip", choose("skip", [], `Skipped ${about}`)],
      f: ["Flag for discussion", choose("flag", [], `Flagged ${about}`)],
      ...always,
      e: ["Edit", () => edit(review, "edit", spans[0])],
      ...add,
      w: [review.wide ? "Snippet" : "Whole document", widen],
      ...comment,
    },
  };
}

function pressInDraft(review, key, event) {
  const { draft } = review;
  const { chars } = documentOf(review, review.current.document);
  const saves = key === "Enter" && event.composedPath()[0].tagName !== "BUTTON";
  if (key === "Escape") render(Object.assign(review, { draft: null }));
  // A sentence that starts with A and ends with Enter must not add a span.
  else if (/^\p{L}$/u.test(key) || (saves && event.timeStamp < review.typingUntil)) {
    review.typingUntil = event.timeStamp + TYPING;
    say(review, "That looks like typing, so nothing was saved. Press / to find words, or Esc to cancel.");
  } else if (saves) event.repeat || saveDraft(review);
  else if (key === "Delete" && draft.kind === "span") saveDraft(review, []);
  else if (STEPS[key] && draft.kind === "span") changeNextSpan(review, STEPS[key]);
  else if (key === "/") review.question.querySelector(".find").select();
  else if (editorKey(draft, chars, Object.keys(review.data.guidelines), key, event)) render(review);
  else return false;
  return true;
}

function press(review, key, event) {
  if (review.draft) return pressInDraft(review, key, event);
  if (key === "Escape" && review.group) key = "g";
  if (!/^[a-z0-9]$/i.test(key)) return false;
  const { answers, others } = commands(review);
  const command = { ...answers, ...others }[key.toLowerCase()];
  // A key that is held down must not settle disputes that nobody saw.
  if (event.repeat) return true;
  const keys = review.data.candidates ? /[ynbgsfeamwcupix0-9]/i : /[ynbgsfeamwcu0-9]/i;
  // Someone who types a sentence here must not settle a dispute with each N in it.
  if (event.timeStamp < review.typingUntil || (!command && !keys.test(key))) {
    review.typingUntil = event.timeStamp + TYPING;
    say(review, "That looks like typing, so these keys decide nothing. Press C to write a comment.");
  } else if (command) command[1]();
  else {
    review.refused += !review.current;
    say(review, review.current ? `${key.toUpperCase()} does nothing here, so nothing was decided.` : "");
    renderStatus(review);
  }
  return true;
}

const isEditable = (mark) => ["agreed", "marked", "added"].includes(mark.state);

function selected(review, event) {
  const { current, draft } = review;
  const range = review.drawn?.selection();
  const { chars, marks } = documentOf(review, current.document);
  const fragment = range && tidied(chars, range.map((at) => at + review.from), !event.altKey);
  const ribbon = event.target.closest(".ribbon");
  const at = range && range[0] + review.from;
  const clicked = marks
    .filter(isEditable)
    .find((mark) => (ribbon ? mark.place === ribbon.dataset.key : mark.fragments.some(([s, e]) => s < at && at < e)));
  if (review.group || (!fragment && (!clicked || draft))) return;
  if (!fragment) return changeSpan(review, clicked);
  const rival = current.versions.flatMap((v) => v.spans).find((span) => span.fragments.some(([s, e]) => s < fragment[1] && e > fragment[0]));
  review.draft ??= { kind: rival ? "edit" : "add", near: fragment, active: 0, spans: rival ? [structuredClone(rival)] : [] };
  editorSelection(review.draft, fragment, usualConcept(review), event.ctrlKey || event.metaKey);
  getSelection().removeAllRanges();
  render(review);
}

function renderText(review) {
  const { current, draft } = review;
  const { chars, marks } = documentOf(review, current.document);
  const whole = review.wide || !current.id;
  let [from, to] = [Math.max(0, extentOf(current)[0] - AROUND), Math.min(chars.length, extentOf(current)[1] + AROUND)];
  while (inWord(chars, from)) from--;
  while (inWord(chars, to)) to++;
  // Keys can take a draft out of the snippet.
  if (whole || draft?.spans.some((span) => span.fragments.some(([s, e]) => s < from || e > to))) [from, to] = [0, chars.length];
  const name = review.data.candidates ? describeLabelled : describe;
  const ribbon = (span, look, label, order, key) => ({ fragments: span.fragments, look, label, title: label, order, key });
  const number = (i) => (current.versions.length > 1 ? `${i + 1}: ` : "");
  const ribbons = [
    ...(draft?.spans ?? []).map((span, i) => ribbon(span, i === draft.active ? "yours current" : "yours", `yours: ${name(span)}`, -1)),
    ...current.versions.flatMap((version, i) => version.spans.map((span) => ribbon(span, `side-${i % 4}`, number(i) + name(span), i))),
    ...marks
      .filter((mark) => mark.place !== current.id)
      .map((mark) => ribbon(mark, "agreed", `${name(mark)} · ${mark.state}`, 99, isEditable(mark) && mark.place)),
  ];
  const lead = from ? "… " : "";
  review.from = from - lead.length;
  const inView = (fragments) =>
    fragments.filter(([s, e]) => s < to && e > from).map(([s, e]) => [Math.max(s, from) - review.from, Math.min(e, to) - review.from]);
  const shown = ribbons.map((one) => ({ ...one, fragments: inView(one.fragments) })).filter((one) => one.fragments.length);
  const picture = JSON.stringify([current.document, current.id, from, to, shown, review.text.clientWidth]);
  if (picture === review.picture) return;
  const moved = review.place !== (review.place = JSON.stringify([current.document, current.id, whole, from, to]));
  const { scrollTop } = review.text;
  review.picture = picture;
  review.text.classList.toggle("whole", whole);
  review.drawn = drawText(review.text, lead + chars.slice(from, to).join("") + (to < chars.length ? " …" : ""), shown);
  const options = optionsOf(current);
  const shades = options.length === 1 ? options[0].fragments.map((pair) => [...pair, "side-0"]) : differingShades(options);
  const first = review.drawn.shade(shades.map(([s, e, look]) => [s - review.from, e - review.from, look]));
  review.text.scrollTop = moved ? (first?.offsetTop ?? 0) - 70 : scrollTop;
  const own = [...review.text.querySelectorAll(".ribbon.current")];
  scrollWithin(review.text, own.at(draft?.edge === 0 ? 0 : -1)?.closest(".line"));
}

function renderQuestion(review) {
  const { current, draft, data } = review;
  const { answers, others } = commands(review);
  const buttons = (found, look) =>
    Object.entries(found).map(([key, [label, act]]) => label && keyButton(key.toUpperCase(), label, act, look));
  review.others.replaceChildren(...(draft ? [] : buttons(others).filter(Boolean)));
  if (!current) {
    const waiting = review.outbox.pending.length > 0;
    return review.question.replaceChildren(element("p", { class: "ask" }, waiting ? "Loading the next disputes…" : data.finished));
  }
  const { chars, marks, held_by: other } = documentOf(review, current.document);
  if (draft) {
    const handlers = {
      changed: () => render(review),
      moved: () => renderText(review),
      save: (spans) => saveDraft(review, spans),
      cancel: () => render(Object.assign(review, { draft: null })),
    };
    const overlaps = (mark) => draft.spans.some((span) => span.fragments.some(([s, e]) => mark.fragments.some(([t, f]) => s < f && t < e)));
    const own = draft.kind === "edit" ? current.id : draft.mark?.place;
    const crossed = marks.filter((mark) => mark.place !== own && overlaps(mark));
    return review.question.replaceChildren(editorPanel(draft, chars, Object.keys(data.guidelines), crossed, handlers));
  }
  if (!current.id) {
    const words = "Nothing is waiting in this document. You can still add a span, or change or remove one.";
    return review.question.replaceChildren(element("p", { class: "ask" }, words));
  }
  const alone = current.suspect?.problem === "missed" ? "Add it" : "Keep it";
  const ask = (current.versions.length === 1 ? alone : "Which is right") + (review.group ? `, in ${plural(ticked(review)?.length ?? 0, "place")}?` : "?");
  const silent = current.silent && current.versions.length > 1 ? `${plural(current.silent, "coder")} marked nothing` : "";
  const kind = data.candidates && current.kind === "attribute" ? `${current.versions[0].spans[0].concept} · the labels differ` : current.kind;
  const facts = [kind, silent, current.document, current.status !== "open" && current.status, other && `${other} is in this document too`].filter(Boolean);
  // Once seen, it may have swayed the answer, even if it is hidden again before that.
  if (current.suggestion || current.suspect) review.advised.add(current.id);
  review.question.replaceChildren(
    element("p", { class: "ask" }, ask, " ", element("bdi", { class: "muted" }, facts.join(" · "))),
    ...current.versions.map((_, i) => versionRow(current, chars, i, answers[i + 1]?.[1], data.candidates)),
    element("div", { class: "keys" }, buttons(answers, "main")),
    adviceLine(current),
  );
}

function renderStatus(review) {
  const { outbox, data } = review;
  showSaved(review.saved, outbox);
  review.dropped.textContent = review.refused ? `Refused, because no dispute was on screen: ${plural(review.refused, "key")}.` : "";
  review.headline.textContent = data.headline;
  Object.assign(review.bar, { max: data.total || 1, value: data.settled });
}

function render(review) {
  const { current, data, group } = review;
  review.root.dataset.dispute = current?.id ?? "";
  review.root.classList.toggle("empty", !current);
  review.root.classList.toggle("grouped", Boolean(group));
  if (current && !group) renderText(review);
  renderQuestion(review);
  const context = current?.id ? contextPanels(current, documentOf(review, current.document).chars, data) : [];
  const tip = review.draft
    ? "With the mouse, select words in the text to set the boundaries; with Ctrl, to add a fragment; with Alt, to cut inside a word."
    : "Select words in the text to draw a span of your own. Click an agreed span to change or remove it.";
  review.context.replaceChildren(...context.filter(Boolean), current ? element("p", { class: "muted" }, tip) : "");
  if (!group || group.drawn !== Boolean(group.members)) review.members.replaceChildren(group ? groupPanel(group, () => toggleGroup(review)) : "");
  if (group) group.drawn = Boolean(group.members);
  renderStatus(review);
  if (!review.root.getRootNode().activeElement && document.activeElement === document.body) review.root.focus({ preventScroll: true });
}

function build(parentElement, data) {
  const review = { chars: {}, said: {}, unticked: new Set(), advised: new Set() };
  const part = (name, tag, attributes = {}, ...children) => (review[name] = element(tag, { class: name, ...attributes }, children));
  const causes = data.causes.map((cause) => element("option", {}, cause));
  part(
    "root",
    "div",
    { class: "doubleread queue review", tabindex: -1 },
    element("div", { class: "top" }, part("headline", "b"), part("saved", "span"), part("bar", "progress", { "aria-label": "Settled" })),
    part("alerts", "div", { role: "alert" }),
    element(
      "div",
      { class: "work" },
      part("text", "div", { role: "region", tabindex: 0, "aria-label": "The document" }),
      part("members", "div", { class: "group" }),
      part("question", "div", { "aria-live": "polite" }),
      element("p", { class: "muted said" }, part("hint", "span", { role: "status" }), " ", part("dropped", "b")),
      part("others", "div", { class: "keys" }),
      part(
        "why",
        "div",
        {},
        part("comment", "input", { "aria-label": "Comment", placeholder: "A comment to go with your next answer (optional)" }),
        part("cause", "select", { "aria-label": "Cause" }, element("option", { value: "" }, "Cause (optional)"), causes),
      ),
    ),
    part("context", "aside"),
  );
  parentElement.append(review.root);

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
    document.cookie = `${data.cookie}=${encodeURIComponent(data.reviewer)}; path=/; max-age=31536000; samesite=strict`;
  }
  for (const [event, outcome] of review.outbox.acknowledge(data.receipts, data.flight)) {
    if (outcome) say(review, [event.answers && `In ${event.answers[0].document}:`, review.said[event.token], outcome].filter(Boolean).join(" "), true);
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
