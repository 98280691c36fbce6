// Streamlit adds a step to the browser's history whenever the address changes, which here is at
// every key press. Back should lead to the page before.
if (!window.doublereadHistory) {
  window.doublereadHistory = true;
  const push = history.pushState.bind(history);
  history.pushState = (state, title, address) => {
    const samePage = new URL(address, location.href).pathname === location.pathname;
    return samePage ? history.replaceState(state, title, address) : push(state, title, address);
  };
}
export default function () {}
