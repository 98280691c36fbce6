const ask = (event) => event.preventDefault();

// Has the browser ask before the tab is closed or reloaded, on whichever page it then is.
export default function ({ data }) {
  const listen = data.unsaved ? addEventListener : removeEventListener;
  listen("beforeunload", ask);
}
