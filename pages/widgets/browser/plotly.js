// Loads the chart library, once.
function plotly() {
  window.doublereadPlotly ??= new Promise((loaded, failed) => {
    const onload = () => loaded(window.Plotly);
    const onerror = () => {
      delete window.doublereadPlotly;
      failed(new Error("The chart could not be loaded. Reload the page."));
    };
    document.head.append(element("script", { src: new URL("plotly.min.js", location.href), onload, onerror }));
  });
  return window.doublereadPlotly;
}
