// What the widgets that work through a queue have in common.

const TYPING_PAUSE = 700; // ms; keys that follow a stray letter sooner are part of a sentence

// Makes elements, and keeps each on the widget under its name.
function partsOf(widget) {
  return (name, tag, attributes = {}, ...children) => (widget[name] = element(tag, { class: name, ...attributes }, children));
}

function buildQueue(widget, parentElement, look, done) {
  const part = partsOf(widget);
  part(
    "root",
    "div",
    { class: `doubleread queue ${look}`, tabindex: -1 },
    element("div", { class: "top" }, part("headline", "b"), part("saved", "span"), part("bar", "progress", { "aria-label": done })),
    part("alerts", "div", { role: "alert" }),
    element(
      "div",
      { class: "work" },
      part("text", "div", { role: "region", tabindex: 0, "aria-label": "The document" }),
      part("question", "div", { "aria-live": "polite" }),
      element("p", { class: "muted said" }, part("hint", "span", { role: "status" }), " ", part("dropped", "b")),
      part("others", "div", { class: "keys" }),
    ),
    part("context", "aside"),
  );
  parentElement.append(widget.root);
}

// It stays until it is dismissed.
function addAlert(widget, ...sentences) {
  const line = element("p", {}, sentences.filter(Boolean).join(" "), " ", element("button", { onclick: () => line.remove() }, "OK"));
  widget.alerts.append(line);
}

// Drawing anew can remove the button that had the focus.
function keepFocus({ root }) {
  if (!root.getRootNode().activeElement && document.activeElement === document.body) root.focus({ preventScroll: true });
}

function rememberName(cookie, name) {
  if (cookie) document.cookie = `${cookie}=${encodeURIComponent(name)}; path=/; max-age=31536000; samesite=strict`;
}
