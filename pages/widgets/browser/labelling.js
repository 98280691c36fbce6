// The labelling widget. As in the review, the browser moves on by itself, so a key press belongs to
// the candidate that is on screen, however far the server lags behind.

const [PACE_FROM, PACE_OVER] = [10, 50]; // answers
const MEANINGS = {
  positive: "Yes, and it is true here.",
  negative: "It is meant, but is denied, a goal, or someone else’s.",
  invalid: "The words mean something else, or the number belongs to something else.",
};

// The labels and skips that can be undone, the latest last.
function trail(desk) {
  const { pending } = desk.outbox;
  const undone = new Set(pending.map((event) => event.undoes));
  const saved = desk.data.trail.map(({ token, item }) => ({ token, candidate: item.id }));
  const unsaved = pending.filter((event) => event.concept === desk.data.concept);
  return [...saved, ...unsaved].filter((event) => !undone.has(event.token));
}

const capitalised = (words) => words[0].toUpperCase() + words.slice(1);
const grouped = (count) => count.toLocaleString("en");
const progressOf = ({ data }) => data.progress.find(([name]) => name === data.concept).slice(1);

function show(desk, item) {
  Object.assign(desk, { current: item ?? null, wide: false });
  render(desk);
}

function advance(desk) {
  const { items } = desk.data;
  const [done, all] = progressOf(desk);
  const unsaved = trail(desk).filter((event) => event.kind);
  const last = (item) => unsaved.findLastIndex((event) => event.candidate === item.id);
  const skipped = items.filter((item) => unsaved[last(item)]?.kind === "skip").sort((a, b) => last(a) - last(b));
  // What was skipped comes back only at the end, which is in sight once all the rest is here.
  const next = items.find((item) => last(item) < 0) ?? (items.length === all - done ? skipped[0] : null);
  show(desk, desk.wanted ? null : next);
}

const charsOf = (item) => (item.chars ??= Array.from(item.text));
const inItem = (item, fragments) => fragments.map((pair) => pair.map((at) => at - item.offset));
const wordsOf = (item) => `“${quoteOf(charsOf(item), { fragments: inItem(item, item.fragments) }).slice(0, 50)}”`;

function submit(desk, kind, answer, words) {
  const { current, data } = desk;
  const event = desk.outbox.add({ kind, candidate: current.id, answer, concept: data.concept });
  if (kind === "label") desk.answeredAt = [...desk.answeredAt.slice(-PACE_OVER), performance.now()];
  desk.said[event.token] = `${wordsOf(current)} in ${current.document}: ${words}.`;
  desk.hint.replaceChildren(desk.said[event.token]);
  advance(desk);
}

function undo(desk) {
  const last = trail(desk).at(-1);
  const item = desk.known.get(last?.candidate);
  if (!item) return desk.hint.replaceChildren(desk.outbox.pending.length ? "Not undone: wait until all is saved." : "There is nothing to undo.");
  desk.outbox.add({ kind: "undo", undoes: last.token });
  desk.hint.replaceChildren(`Undone: ${desk.said[last.token] ?? wordsOf(item)}`);
  show(desk, item);
}

function goTo(desk, concept) {
  if (concept === desk.data.concept && !desk.wanted) return;
  desk.outbox.ask({ concept: (desk.wanted = concept) });
  desk.hint.replaceChildren();
  show(desk, null);
}

function widen(desk) {
  desk.wide = !desk.wide;
  if (desk.wide && desk.whole?.id !== desk.current.id) desk.outbox.ask({ whole: desk.current.id });
  render(desk);
}

// The keys mean other things for another concept, so the coder has to ask for it.
function nextConcept(desk) {
  const { progress, concept } = desk.data;
  const at = progress.findIndex(([name]) => name === concept);
  const waiting = desk.current || desk.wanted || desk.outbox.pending.length;
  return !waiting && [...progress.slice(at + 1), ...progress].find(([, done, all]) => done < all)?.[0];
}

// What can be done now, by key: its label and its effect.
function commands(desk) {
  const always = desk.wanted ? {} : { u: ["Undo", () => undo(desk)] };
  if (!desk.current) return { answers: {}, others: always };
  const answers = desk.data.answers.map((one) => [one.key, [one.words, () => submit(desk, "label", one.answer, one.words)]]);
  return {
    answers: Object.fromEntries(answers),
    others: {
      s: ["Skip", () => submit(desk, "skip", [], "skipped")],
      w: [desk.wide ? "Snippet" : "Whole document", () => widen(desk)],
      ...always,
    },
  };
}

function press(desk, key, event) {
  if (key === "Enter" && event.composedPath()[0].tagName !== "BUTTON" && nextConcept(desk)) {
    goTo(desk, nextConcept(desk));
    return true;
  }
  if (!/^[a-z0-9]$/i.test(key)) return false;
  const { answers, others } = commands(desk);
  const command = { ...answers, ...others }[key.toLowerCase()];
  // A key that is held down must not label candidates that nobody saw.
  if (event.repeat) return true;
  // Nor must each I and N of a sentence that is typed here by mistake.
  if (event.timeStamp < desk.typingUntil || /[^pniswu0-9]/i.test(key)) {
    desk.typingUntil = event.timeStamp + TYPING_PAUSE;
    desk.hint.replaceChildren("That looks like typing, so these keys label nothing.");
  } else if (command) command[1]();
  else {
    desk.refused += !desk.current;
    desk.hint.replaceChildren(desk.current ? `${key.toUpperCase()} does nothing here, so nothing was labelled.` : "");
    renderStatus(desk);
  }
  return true;
}

function renderText(desk) {
  const whole = desk.wide && desk.whole?.id === desk.current.id;
  const item = whole ? desk.whole : desk.current;
  const picture = JSON.stringify([item.id, whole, desk.text.clientWidth]);
  if (picture === desk.picture) return;
  desk.picture = picture;
  const lead = item.offset ? "… " : "";
  const placed = (fragments) => inItem({ offset: item.offset - lead.length }, fragments);
  const label = describe({ concept: desk.data.concept, attributes: item.attributes });
  const ribbons = [
    { fragments: placed(item.fragments), look: "side-0 current", label, title: label, order: 0 },
    ...item.marks.map((mark) => ({ ...mark, fragments: placed(mark.fragments), look: "agreed", title: mark.label, order: 1 })),
  ];
  desk.text.classList.toggle("whole", whole);
  const drawn = drawText(desk.text, lead + item.text + (item.more ? " …" : ""), ribbons);
  // A measurement's value may be some lines below its name, and both should be in sight.
  const shades = ribbons[0].fragments.map((pair) => [...pair, "side-0"]);
  const [last, first] = [shades.slice(-1), shades].map((some) => drawn.shade(some)?.offsetTop ?? 0);
  desk.text.scrollTop = (first + last - desk.text.clientHeight) / 2 + 20;
}

function renderQuestion(desk) {
  const { current, data } = desk;
  const { answers, others } = commands(desk);
  desk.others.replaceChildren(...Object.entries(others).map(([key, [label, act]]) => keyButton(key.toUpperCase(), label, act)));
  if (!current) {
    const next = nextConcept(desk);
    const loading = desk.wanted || desk.outbox.pending.length;
    const words = loading ? "Loading the next candidates…" : next ? `You have labelled all of ${data.concept}.` : "You have labelled all your candidates.";
    const onward = next && keyButton("Enter", `Go on to ${next}`, () => goTo(desk, next), "main");
    return desk.question.replaceChildren(element("p", { class: "ask" }, words), element("div", { class: "keys" }, onward));
  }
  const rows = Object.entries(MEANINGS).map(([label, meaning]) => {
    const own = data.answers.filter((one) => one.label === label);
    const buttons = own.map((one) => keyButton(one.key.toUpperCase(), capitalised(one.words.replace(`${label}, `, "")), answers[one.key][1], "main"));
    const hint = own.length === 1 && element("span", { class: "muted" }, meaning);
    const heading = data.asked && element("span", { class: "heading" }, own.length > 1 ? `Positive, by ${data.asked}` : "");
    return element("div", { class: "choice" }, heading, element("div", { class: "keys" }, buttons, hint));
  });
  const facts = element("bdi", { class: "muted" }, current.document);
  desk.question.replaceChildren(element("p", { class: "ask" }, element("bdi", {}, wordsOf(current)), " as ", element("bdi", {}, data.concept), "? ", facts), ...rows);
}

function renderContext(desk) {
  const { progress, concept, guideline, asked } = desk.data;
  const picture = JSON.stringify([progress, concept, guideline]);
  if (picture === desk.listed) return;
  desk.listed = picture;
  const section = (title, lines, look) => element("section", {}, element("h2", {}, title), element("ul", { class: look }, lines));
  const concepts = progress.map(([name, done, all]) => {
    const look = { "aria-current": name === concept && "true", onclick: () => goTo(desk, name) };
    const count = element("span", { class: "muted" }, done === all ? `✓ ${grouped(all)}` : `${grouped(done)} of ${grouped(all)}`);
    return element("li", {}, element("button", look, element("bdi", {}, name), count));
  });
  const times = asked === "time" && element("li", { class: "muted" }, "Times are before, during or after the day of the note.");
  desk.context.replaceChildren(
    section("Guideline", [element("li", { class: !guideline && "muted" }, guideline || "No guideline has been written yet."), times]),
    section("Your concepts", concepts, "concepts"),
  );
}

// From the median of the coder's latest answers, so that a break does not count.
function timeLeft({ answeredAt }, count) {
  const gaps = answeredAt.slice(1).map((at, i) => at - answeredAt[i]).sort((a, b) => a - b);
  const minutes = gaps.length < PACE_FROM ? 0 : Math.round((gaps[gaps.length >> 1] * count) / 60_000);
  if (!minutes) return "";
  return ` (about ${minutes < 90 ? plural(minutes, "minute") : plural(Math.round(minutes / 60), "hour")})`;
}

function renderStatus(desk) {
  const [done, all] = progressOf(desk);
  showSaved(desk.saved, desk.outbox);
  desk.dropped.textContent = desk.refused ? `Refused, because no candidate was on screen: ${plural(desk.refused, "key")}.` : "";
  desk.headline.textContent = `${desk.data.concept}: ${plural(all - done, "candidate")} to go${timeLeft(desk, all - done)}, ${grouped(done)} labelled.`;
  Object.assign(desk.bar, { max: all || 1, value: done });
}

function render(desk) {
  desk.root.dataset.candidate = desk.current?.id ?? "";
  desk.root.classList.toggle("empty", !desk.current);
  if (desk.current) renderText(desk);
  else desk.picture = null;
  renderQuestion(desk);
  renderContext(desk);
  renderStatus(desk);
  keepFocus(desk);
}

function build(parentElement) {
  const desk = { said: {}, answeredAt: [] };
  buildQueue(desk, parentElement, "labelling", "Labelled");
  onKeys(desk.root, (key, event) => press(desk, key, event));
  new ResizeObserver(() => desk.current && renderText(desk)).observe(desk.text);
  document.fonts.ready.then(() => desk.current && renderText(Object.assign(desk, { picture: null })));
  keepSending(desk, () => renderStatus(desk));
  return desk;
}

export default function ({ data, parentElement, setStateValue }) {
  const desk = once(parentElement, () => build(parentElement));
  const before = desk.data;
  Object.assign(desk, { data, send: (list) => setStateValue("outbox", list), whole: data.whole ?? desk.whole });
  if (before?.outbox !== data.outbox) {
    Object.assign(desk, { outbox: openOutbox(data.outbox, (list) => desk.send(list)), known: new Map(), refused: 0, wanted: null, whole: null, picture: null });
    rememberName(data.cookie, data.coder);
  }
  for (const item of [...data.items, ...data.trail.map((past) => past.item)]) desk.known.set(item.id, item);
  for (const [event, outcome] of desk.outbox.acknowledge(data.receipts, data.flight)) {
    if (outcome) addAlert(desk, desk.said[event.token], outcome);
  }
  if (data.answered === desk.wanted) desk.wanted = null;
  if (!desk.wanted && (!desk.wide || desk.whole?.id === desk.current?.id)) desk.outbox.answered();

  const changed = before?.outbox !== data.outbox || before?.concept !== data.concept;
  if (changed) desk.root.focus({ preventScroll: true });
  if (desk.current && !changed) render(desk);
  else advance(desk);
  desk.outbox.flush();
}
