import { plotly } from "./plotly.js";

// Streamlit adds a step to the browser's history whenever the address changes, which here is at
// every key press. Back should lead to the page before, as it was left.
const push = history.pushState.bind(history);
let left = new URL(location.href);
for (const gesture of ["pointerdown", "keydown"]) {
  addEventListener(gesture, () => (left = new URL(location.href)), true);
}
// By the second click of a double click, another action's button or any other control may lie under the pointer.
let beganOnAction = false;
function ignoreSecondClick(event) {
  const onAction = Boolean(event.target.closest?.('[class*="st-key-act-"]'));
  if (event.detail <= 1) beganOnAction = onAction;
  else if (onAction || beganOnAction) {
    event.stopPropagation();
    event.preventDefault();
  }
}
addEventListener("click", ignoreSecondClick, true);
history.pushState = (state, title, address) => {
  if (new URL(address, location.href).pathname === location.pathname)
    return history.replaceState(state, title, address);
  // By now Streamlit has written the new page's view into the old page's address.
  if (left.pathname === location.pathname) history.replaceState(history.state, "", left);
  return push(state, title, address);
};

export default function ({ data }) {
  // On the body, it outlasts a change of page, so the menu does not move under the pointer.
  document.body.classList.toggle("doubleread-unfolded", data.unfolded);
  // The chart library takes a second to load, which is better spent while the first page is read.
  if (data.chartsAhead) setTimeout(() => plotly().catch(() => {}), 1000);
}
