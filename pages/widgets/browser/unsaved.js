// Has the browser ask before the tab is closed or reloaded, on whichever page it then is.
export default function ({ data }) {
  window.askAboutUnsavedEdits ??= (event) => event.preventDefault();
  const listen = data.unsaved ? addEventListener : removeEventListener;
  listen("beforeunload", window.askAboutUnsavedEdits);
}
