// The labelling widget: its answers, and what it adds to the queue's core.

import { element, keyButton, plural } from "./elements.js";
import { outbox } from "./outbox.js";
import { advance, commandButtons, draw, pendingOf, record, say, show, undo } from "./queue.js";
import { runQueue } from "./queue_widget.js";
import { describe, drawText } from "./ribbons.js";

const [PACE_FROM, PACE_OVER] = [10, 50]; // answers
const MEANINGS = {
  positive: "Yes, and it is true here.",
  negative: "It is meant, but is denied, a goal, or someone else’s.",
  invalid: "The words mean something else, or the number belongs to something else.",
};

const capitalised = (words) => words[0].toUpperCase() + words.slice(1);
const grouped = (count) => count.toLocaleString("en");
const progressOf = ({ data }) => data.progress.find(([name]) => name === data.concept).slice(1);

const inItem = (item, fragments) => fragments.map((pair) => pair.map((at) => at - item.offset));
const wordsOf = (item) => `“${item.words.slice(0, 50)}”`;

function submit(desk, kind, answer, words) {
  const { current } = desk;
  record(
    desk,
    { kind, candidate: current.id, places: [current.id], answer },
    `${wordsOf(current)} in ${current.document}: ${words}.`,
  );
  if (kind === "label") desk.answeredAt = [...desk.answeredAt.slice(-PACE_OVER), performance.now()];
  advance(desk);
}

function goTo(desk, concept) {
  if (concept === desk.data.concept && !desk.wanted) return;
  outbox.ask({ concept: (desk.wanted = concept) });
  say(desk, "");
  show(desk, null);
}

function widen(desk) {
  desk.wide = !desk.wide;
  if (desk.wide && desk.whole?.id !== desk.current.id) outbox.ask({ whole: desk.current.id });
  draw(desk);
}

// The keys mean other things for another concept, so the coder has to ask for it.
function nextConcept(desk) {
  const { progress, concept } = desk.data;
  const at = progress.findIndex(([name]) => name === concept);
  const waiting = desk.current || desk.wanted || pendingOf(desk).length;
  return !waiting && [...progress.slice(at + 1), ...progress].find(([, done, all]) => done < all)?.[0];
}

// What can be done now, by key: its label and its effect.
function commands(desk) {
  const always = desk.wanted ? {} : { u: ["Undo", () => undo(desk)] };
  if (!desk.current) return { answers: {}, others: always };
  const answers = desk.data.answers.map((choice) => [
    choice.key,
    [choice.words, () => submit(desk, "label", choice.answer, choice.words)],
  ]);
  return {
    answers: Object.fromEntries(answers),
    others: {
      s: ["Skip", () => submit(desk, "skip", [], "skipped")],
      w: [desk.wide ? "Snippet" : "Whole document", () => widen(desk)],
      ...always,
    },
  };
}

function pressOther(desk, event) {
  const next = event.key === "Enter" && !event.composedPath()[0].matches("button, a") && nextConcept(desk);
  if (next) goTo(desk, next);
  return Boolean(next);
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
    ...item.marks.map((mark) => ({
      ...mark,
      fragments: placed(mark.fragments),
      look: "agreed",
      title: mark.label,
      order: 1,
    })),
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
  desk.others.replaceChildren(...commandButtons(others));
  if (!current) {
    const next = nextConcept(desk);
    const loading = desk.wanted || pendingOf(desk).length;
    const words = loading
      ? "Loading the next candidates…"
      : next
        ? `You have labelled all of ${data.concept}.`
        : "You have labelled all your candidates in this assignment.";
    const onward = next && keyButton("Enter", `Go on to ${next}`, () => goTo(desk, next), "main");
    return desk.question.replaceChildren(
      element("p", { class: "ask" }, words),
      element("div", { class: "keys" }, onward),
    );
  }
  const rows = Object.entries(MEANINGS).map(([label, meaning]) => {
    const own = data.answers.filter((choice) => choice.label === label);
    const buttons = own.map((choice) =>
      keyButton(
        choice.key.toUpperCase(),
        capitalised(choice.words.replace(`${label}, `, "")),
        answers[choice.key][1],
        "main",
      ),
    );
    const hint = own.length === 1 && element("span", { class: "muted" }, meaning);
    const heading =
      data.asked && element("span", { class: "heading" }, own.length > 1 ? `Positive, by ${data.asked}` : "");
    return element("div", { class: "choice" }, heading, element("div", { class: "keys" }, buttons, hint));
  });
  const facts = element("bdi", { class: "muted" }, current.document);
  desk.question.replaceChildren(
    element(
      "p",
      { class: "ask" },
      element("bdi", {}, wordsOf(current)),
      " as ",
      element("bdi", {}, data.concept),
      "? ",
      facts,
    ),
    ...rows,
  );
}

function renderContext(desk) {
  const { progress, concept, guideline, asked } = desk.data;
  const picture = JSON.stringify([progress, concept, guideline]);
  if (picture === desk.listed) return;
  desk.listed = picture;
  const section = (title, lines, look) =>
    element("section", {}, element("h2", {}, title), element("ul", { class: look }, lines));
  const concepts = progress.map(([name, done, all]) => {
    const look = { "aria-current": name === concept && "true", onclick: () => goTo(desk, name) };
    const count = element(
      "span",
      { class: "muted" },
      done === all ? `✓ ${grouped(all)}` : `${grouped(done)} of ${grouped(all)}`,
    );
    return element("li", {}, element("button", look, element("bdi", {}, name), count));
  });
  const times =
    asked === "time" && element("li", { class: "muted" }, "Times are before, during or after the day of the note.");
  desk.context.replaceChildren(
    section("Guideline", [
      element("li", { class: !guideline && "muted" }, guideline || "No guideline has been written yet."),
      times,
    ]),
    section("Your concepts", concepts, "concepts"),
  );
}

// From the median of the coder's latest answers, so that a break does not count.
function timeLeft({ answeredAt }, count) {
  const gaps = answeredAt
    .slice(1)
    .map((at, i) => at - answeredAt[i])
    .sort((a, b) => a - b);
  const minutes = gaps.length < PACE_FROM ? 0 : Math.round((gaps[gaps.length >> 1] * count) / 60_000);
  if (!minutes) return "";
  return ` (about ${minutes < 90 ? plural(minutes, "minute") : plural(Math.round(minutes / 60), "hour")})`;
}

function progress(desk) {
  const [done, all] = progressOf(desk);
  const left = `${plural(all - done, "candidate")} to go${timeLeft(desk, all - done)}`;
  return { headline: `${desk.data.concept}: ${left}, ${grouped(done)} labelled.`, done, all };
}

function render(desk) {
  if (desk.current) renderText(desk);
  renderQuestion(desk);
  renderContext(desk);
}

function update(desk, anew) {
  if (anew) Object.assign(desk, { answeredAt: [], wanted: null, whole: null });
  desk.whole = desk.data.whole ?? desk.whole;
  if (desk.wanted === desk.data.concept || !desk.data.progress.some(([name]) => name === desk.wanted))
    desk.wanted = null;
}

const LABELLING = {
  look: "labelling",
  noun: "candidate",
  keys: () => "pniswu123456789",
  // Until the concept that was asked for has come, the items are another's.
  opened: (desk, item) => (desk.wanted ? null : item),
  ...{ progress, update, commands, pressOther, render, renderText },
};

export default (component) => runQueue(component, LABELLING);
