// Streamlit's own chart starts afresh whenever its data changes, and loses the zoom. This one stays.

import { element, once } from "./elements.js";
import { plotly } from "./plotly.js";

function themed(layout, ink, ground, family) {
  const axis = { gridcolor: "rgba(128,128,128,0.2)", zerolinecolor: "rgba(128,128,128,0.7)" };
  const look = { font: { color: ink, family, size: 13 }, paper_bgcolor: ground, plot_bgcolor: ground };
  const modebar = { bgcolor: ground, color: "rgba(128,128,128,0.7)", activecolor: ink };
  const template = {
    layout: { ...look, modebar, xaxis: axis, yaxis: axis, hovermode: "closest" },
    data: { bar: [{ error_x: { color: ink } }] },
  };
  return { ...layout, template };
}

function build(parentElement) {
  const plot = element("div", { class: "plot", role: "figure" });
  const chart = { plot };
  const save = (format) => async () => {
    // A picture for a paper is black on white, whatever the page's theme.
    const layout = themed(plot.layout, "#222222", "#ffffff", "Helvetica, Arial, sans-serif");
    const size = { width: plot.clientWidth, height: layout.height, scale: format === "png" ? 3 : 1 };
    (await plotly()).downloadImage({ data: plot.data, layout }, { format, filename: chart.name, ...size });
  };
  const buttons = ["png", "svg"].map((format) =>
    element("button", { onclick: save(format) }, `Save as ${format.toUpperCase()}`),
  );
  const tools = element("div", { class: "chart-tools muted" }, buttons);
  parentElement.append(element("div", { class: "doubleread" }, plot, tools));
  new ResizeObserver(() => {
    const drawn = plot.querySelector(".main-svg")?.getBoundingClientRect().width;
    if (drawn && plot.clientWidth && Math.abs(plot.clientWidth - drawn) > 1) window.Plotly.Plots.resize(plot);
  }).observe(plot);
  return chart;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const chart = once(parentElement, () => build(parentElement));
  const { plot } = chart;
  chart.name = data.name;
  plot.style.minHeight = `${data.figure.layout.height}px`;
  plot.setAttribute("aria-label", data.label);
  plotly().then(async (Plotly) => {
    const style = getComputedStyle(plot);
    const layout = themed(structuredClone(data.figure.layout), style.color, "rgba(0,0,0,0)", style.fontFamily);
    const config = {
      displaylogo: false,
      showSendToCloud: false,
      modeBarButtons: [["zoom2d", "pan2d", "autoScale2d"]],
    };
    const blank = data.figure.data.every((trace) => !trace.y?.length);
    await Plotly.react(
      plot,
      structuredClone(data.figure.data),
      { ...layout, uirevision: `${data.view} ${blank}` },
      config,
    );
    plot.removeAllListeners("plotly_click");
    plot.on("plotly_click", ({ points: [point] }) => {
      if (point.customdata !== undefined) setTriggerValue("picked", { view: point.customdata });
    });
  });
}
