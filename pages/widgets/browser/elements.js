// Strings become text nodes, never markup: this is what keeps users' text text.
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else if (value !== undefined && value !== null && value !== false) made.setAttribute(name, value);
  }
  made.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return made;
}

// A widget's script runs again whenever its data changes, so what must last is made once.
export function once(parent, make) {
  parent.doubleread ??= make();
  return parent.doubleread;
}

// Keys pressed anywhere on the page, except in a control that has a use for them.
// The handler returns whether it took the key.
export function onKeys(root, handle) {
  const controls =
    "input:not([type=checkbox]), textarea, select, [role=slider], [role=tab], [role=radio], [role=option]";
  document.addEventListener("keydown", function listen(event) {
    if (!root.isConnected) return document.removeEventListener("keydown", listen);
    if (event.ctrlKey || event.metaKey || event.altKey || event.composedPath()[0].closest?.(controls)) return;
    if (handle(event.key, event)) event.preventDefault();
  });
}

// A line that stays until it is dismissed.
export function dismissible(words) {
  const line = element("p", {}, words, " ", element("button", { onclick: () => line.remove() }, "OK"));
  return line;
}

export const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function keyButton(key, label, onclick, look = "") {
  return element("button", { class: look, onclick: () => onclick() }, element("kbd", {}, key), " ", label);
}

export const FIELDS =
  "input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable=true], [role=slider], [role=combobox]";
const PANELS = "[data-testid=stPopoverBody], [role=dialog], [role=listbox], [role=menu]";

export function keysAreElsewhere() {
  return (
    Boolean(document.activeElement?.matches(FIELDS)) ||
    [...document.querySelectorAll(PANELS)].some((panel) => panel.offsetWidth)
  );
}

export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

// A list to choose from. It is not drawn anew when its value changes, since that would take the focus from it.
export function picker(label, options, value, words, pick) {
  const all = options.some((option) => same(option, value)) ? options : [value, ...options];
  const onchange = ({ target }) => pick(all[target.selectedIndex]);
  const choices = all.map((option) => element("option", { selected: same(option, value) }, words(option)));
  return element("select", { "aria-label": label, onchange }, choices);
}
