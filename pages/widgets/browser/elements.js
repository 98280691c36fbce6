// Strings become text nodes, never markup: this is what keeps users' text text.
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else if (value !== undefined && value !== null && value !== false) made.setAttribute(name, value);
  }
  made.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return made;
}

// A widget's script runs again whenever its data changes, so what must last is made once.
function once(parent, make) {
  parent.doubleread ??= make();
  return parent.doubleread;
}

// Keys pressed anywhere on the page, except in a control that has a use for them.
// The handler returns whether it took the key.
function onKeys(root, handle) {
  const controls = "input:not([type=checkbox]), textarea, select, [role=slider], [role=tab], [role=radio], [role=option]";
  document.addEventListener("keydown", function listen(event) {
    if (!root.isConnected) return document.removeEventListener("keydown", listen);
    if (event.ctrlKey || event.metaKey || event.altKey || event.composedPath()[0].closest?.(controls)) return;
    if (handle(event.key, event)) event.preventDefault();
  });
}

// A line that stays until it is dismissed.
function dismissible(words) {
  const line = element("p", {}, words, " ", element("button", { onclick: () => line.remove() }, "OK"));
  return line;
}
