// The review widget: its answers, and what it adds to the queue's core.

function documentOf(review, name) {
  const served = review.data.documents[name] ?? review.current.source;
  return { ...served, chars: (review.chars[name] ??= Array.from(served.text)) };
}

const extentOf = (item) => item.extent ?? [0, 0];
const usualConcept = (review) => review.current.versions[0]?.spans[0].concept ?? Object.keys(review.data.guidelines)[0];

function submit(review, kind, answers, words) {
  const shown = answers.some((one) => review.advised.has(review.group?.of ?? one.place));
  const { comment = "", cause = "" } = review.remark ?? {};
  const places = answers.map((one) => one.place);
  record(review, { kind, answers, places, comment: comment.trim(), cause, shown }, words);
}

// A group's exceptions are remembered, so that neither an undo nor a reload ticks them again.
const exceptionsKey = (review) => `doubleread exceptions ${review.data.box}`;
const ticked = (review) => review.group?.members?.filter((member) => !review.unticked.has(member.id));

function tickMember(review, id, isTicked) {
  review.unticked[isTicked ? "delete" : "add"](id);
  stored(() => (localStorage[exceptionsKey(review)] = JSON.stringify([...review.unticked])));
  renderQuestion(review);
}

function answer(review, kind, spans, words) {
  const { current, group, remark, overrule } = review;
  if (kind === "skip" && (remark?.comment.trim() || remark?.cause)) {
    return say(review, "Not skipped: a comment is kept only with an answer. Press F to flag it with your comment.");
  }
  const own = { document: current.document, place: current.id, spans, seen: current.seen, overrule };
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
  submit(review, kind, answers ?? [own], `${words}, in ${answers ? plural(answers.length, "place") : current.document}.`);
  advance(review);
}

function toggleGroup(review) {
  review.group = review.group ? null : { of: review.current.id };
  outbox.ask(review.group && { group: review.current.id });
  draw(review);
}

function build(review, data) {
  const part = partsOf(review);
  const causes = data.causes.map((cause) => element("option", {}, cause));
  const oninput = () => (review.remark = { comment: review.comment.value, cause: review.cause.value });
  review.text.after(part("members", "div", { class: "group" }));
  review.others.before(
    part(
      "why",
      "div",
      { oninput },
      part("comment", "input", { "aria-label": "Comment", placeholder: "A comment to go with your next answer (optional)" }),
      part("cause", "select", { "aria-label": "Cause" }, element("option", { value: "" }, "Cause (optional)"), causes),
    ),
  );
  review.text.onmouseup = (event) => review.current && selected(review, event);
  review.cause.onchange = () => review.root.focus();
}

function update(review, anew) {
  const { data, group, current } = review;
  if (anew) {
    const unticked = new Set(stored(() => JSON.parse(localStorage[exceptionsKey(review)])));
    Object.assign(review, { chars: {}, advised: new Set(), unticked });
  }
  if (group && !group.members && data.group?.of === group.of) {
    const answered = answeredPlaces(review);
    Object.assign(group, data.group, { members: data.group.members.filter((member) => !answered.has(member.id)) });
  }
  // What is known about the dispute on screen may grow, but an unseen decision there stays unseen.
  const fresh = data.items.find((item) => item.id === current?.id);
  if (fresh) Object.assign(current, { alike: fresh.alike, elsewhere: fresh.elsewhere, suggestion: fresh.suggestion });
  if (current) current.source = data.documents[current.document] ?? current.source;
  // A document is on screen only for want of a dispute.
  if (current && !current.id && !review.draft && data.items.length) review.current = null;
}

const REVIEW = {
  look: "review",
  noun: "dispute",
  opensPanel: "eamc",
  keys: ({ data, draft }) => (draft ? "" : `ynbgsfeamwcu123456789${data.candidates ? "pix" : ""}`),
  progress: ({ data }) => ({ headline: data.headline, done: data.settled, all: data.total }),
  opened: (review, item) => ({ ...item, source: review.data.documents[item.document] ?? item.source }),
  // A document without an open dispute can still lack a span, or have one too many.
  rest: (review) => !pendingOf(review).length && review.data.documents[review.data.document] && { document: review.data.document, versions: [] },
  ...{ build, update, commands, pressOther, pressInField, render, renderText },
};

export default (component) => runQueue(component, REVIEW);
