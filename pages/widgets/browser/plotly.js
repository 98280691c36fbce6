import { element } from "./elements.js";

let loading;

// Loads the chart library, once.
export function plotly() {
  loading ??= new Promise((loaded, failed) => {
    const onload = () => loaded(window.Plotly);
    const onerror = () => {
      loading = null;
      failed(new Error("The chart could not be loaded. Reload the page."));
    };
    document.head.append(element("script", { src: new URL("plotly.min.js", location.href), onload, onerror }));
  });
  return loading;
}
