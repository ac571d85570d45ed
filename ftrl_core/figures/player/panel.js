// One panel: a title, a key, a still plotly figure, and the canvas over it.
import { element, paint } from "./decode.js";
import { DASHES, drawMarks } from "./marks.js";
import { asMarkup, savePicture } from "./picture.js";

function themed(layout, theme) {
  const [muted, grid] = [paint(theme, "muted"), paint(theme, "grid")];
  const axis = { color: muted, gridcolor: grid, zerolinecolor: paint(theme, "muted/0.5"), exponentformat: "SI" };
  const title = (given) => ({ standoff: 4, font: { size: theme.size - 1 }, ...given?.title });
  const zoom = theme.size / 14;
  const margin = { l: layout.yaxis?.title ? 58 : 42, r: 10, t: 6, b: 36, ...layout.margin };
  return {
    showlegend: false,
    hovermode: "closest",
    paper_bgcolor: paint(theme, "background"),
    plot_bgcolor: paint(theme, "background"),
    font: { family: theme.family, size: theme.size - 1, color: paint(theme, "text") },
    modebar: { bgcolor: paint(theme, "background/0.8"), color: muted, activecolor: paint(theme, "text") },
    // On a touch screen a drag must scroll the page.
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
    ...layout,
    // Scenes give pixels for 14 px type.
    margin: Object.fromEntries(Object.entries(margin).map(([side, pixels]) => [side, zoom * pixels])),
    annotations: (layout.annotations ?? []).map((note) => ({ ...note, xshift: zoom * (note.xshift ?? 0), yshift: zoom * (note.yshift ?? 0) })),
    xaxis: { ...axis, ...layout.xaxis, title: title(layout.xaxis) },
    yaxis: { ...axis, ...layout.yaxis, title: title(layout.yaxis) },
  };
}

function spreadApart(wanted, gap, height) {
  const placed = wanted.map((y) => Math.max(y, gap / 3));
  for (let i = 1; i < placed.length; i++) placed[i] = Math.max(placed[i], placed[i - 1] + gap);
  for (let i = placed.length - 1; i >= 0; i--) placed[i] = Math.min(placed[i], (placed[i + 1] ?? height + gap / 2) - gap);
  return placed;
}

export class PanelView {
  constructor(parent, onClick) {
    this.root = element("figure", "ftrl-panel", parent);
    const caption = element("figcaption", "", this.root);
    this.title = element("span", "ftrl-title", caption);
    this.key = element("span", "ftrl-key", caption);
    this.stage = element("div", "ftrl-stage", this.root);
    this.plot = element("div", "ftrl-plot", this.stage);
    this.canvas = element("canvas", "", this.stage);
    this.canvas.setAttribute("role", "img");
    this.stage.onclick = (event) => {
      if (!this.plot._fullLayout || event.target.closest(".modebar")) return;
      const { xaxis, yaxis } = this.plot._fullLayout;
      const { left, top } = this.plot.getBoundingClientRect();
      const [x, y] = [event.clientX - left - xaxis._offset, event.clientY - top - yaxis._offset];
      if (x >= 0 && x <= xaxis._length && y >= 0 && y <= yaxis._length) onClick(this.spec, xaxis.p2c(x), yaxis.p2c(y));
    };
  }

  // Done for all panels before any is measured, as their sizes depend on each other.
  describe(spec, theme) {
    Object.assign(this, { spec, theme });
    this.root.style.setProperty("--columns", 2 * spec.columns);
    this.root.style.setProperty("--rows", spec.rows);
    this.root.classList.toggle("ftrl-clickable", Boolean(spec.click));
    this.title.innerHTML = spec.title;
    this.canvas.setAttribute("aria-label", spec.alt);
  }

  arrangeKey() {
    const { spec, theme } = this;
    const pen = this.canvas.getContext("2d");
    pen.font = `${theme.size - 1}px ${theme.family}`;
    this.labelWidth = Math.max(0, ...spec.labels.map((label) => pen.measureText(label.text).width)) + 14;
    const room = parseFloat(getComputedStyle(this.stage).minHeight) - 3 * theme.size;
    const fit = this.labelWidth < 0.36 * this.stage.clientWidth && spec.labels.length * theme.size <= room;
    this.labels = fit ? spec.labels : [];
    this.key.replaceChildren();
    this.keyEntries = fit ? spec.key : [...spec.key, ...spec.labels];
    for (const entry of this.keyEntries) {
      const item = element("span", "", this.key);
      const sample = element("span", "", item, entry.glyph);
      sample.style.color = entry.color;
      if (!entry.glyph) {
        sample.innerHTML = `<svg width="24" height="8" aria-hidden="true"><path d="M0 4H24" stroke="currentColor" stroke-width="2" stroke-dasharray="${DASHES[entry.dash]}"/></svg>`;
      }
      item.append(` ${entry.text}`);
    }
  }

  render(width, height) {
    const { spec, theme } = this;
    const layout = { ...themed(structuredClone(spec.layout), theme), width, height };
    if (spec.click) layout.dragmode = false;
    if (this.labels.length) this.addEndLabels(layout);
    const data = spec.data.map((trace) => (trace.line?.width ? { ...trace, line: { ...trace.line, width: trace.line.width * theme.weight } } : trace));
    const isNew = !this.plot._fullLayout;
    const saver = (format, icon) => ({ name: format, title: `Save as ${format.toUpperCase()}`, icon: window.Plotly.Icons[icon], click: () => savePicture(this, format) });
    const config = {
      displaylogo: false,
      showSendToCloud: false,
      showTips: false,
      doubleClick: "reset",
      modeBarButtons: [[saver("png", "camera"), saver("svg", "disk"), "resetScale2d"]],
    };
    // Given a config again, plotly would lay the page out once more for each panel.
    window.Plotly.react(this.plot, data, layout, isNew ? config : undefined);
    if (isNew) this.plot.on("plotly_afterplot", () => this.draw(this.frame, this.round));
    Object.assign(this.canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  }

  addEndLabels(layout) {
    const [low, high] = layout.yaxis.range;
    const height = layout.height - layout.margin.t - layout.margin.b;
    const onAxis = layout.yaxis.type === "log" ? Math.log10 : (y) => y;
    const labels = this.labels.toSorted((a, b) => b.y - a.y);
    const heights = labels.map((label) => Math.min(Math.max(onAxis(label.y), low), high));
    const wanted = heights.map((y) => (height * (high - y)) / (high - low));
    const depths = spreadApart(wanted, this.theme.size, height);
    // Tied to the axes, so that a zoom cannot leave a label beside another curve.
    const end = layout.xaxis.range ? { x: layout.xaxis.range[1] } : { xref: "paper", x: 1 };
    const common = { ...end, xanchor: "left", yanchor: "middle", xshift: 4, showarrow: false };
    const placed = labels.map((label, i) => ({ ...common, y: heights[i], yshift: wanted[i] - depths[i], text: asMarkup(label.text), font: { color: label.color } }));
    layout.annotations = [...layout.annotations, ...placed];
    layout.margin.r = this.labelWidth;
  }

  draw(frame = 0, round = 0) {
    Object.assign(this, { frame, round });
    this.drawOn(this.canvas, devicePixelRatio, this.spec.marks);
  }

  drawOn(canvas, sharpness, marks) {
    // Plotly has no public way from data to pixels; the browser tests guard these internals.
    const { xaxis, yaxis } = this.plot._fullLayout ?? {};
    const pen = canvas.getContext("2d");
    pen.setTransform(sharpness, 0, 0, sharpness, 0, 0);
    pen.clearRect(0, 0, canvas.width / sharpness, canvas.height / sharpness);
    if (!xaxis?._length) return;
    const box = { left: xaxis._offset, top: yaxis._offset, width: xaxis._length, height: yaxis._length };
    const [x, y] = [xaxis, yaxis].map((axis) => (value) => axis._offset + axis.c2p(value));
    drawMarks({ pen, frame: this.frame, round: this.round, box, x, y, theme: this.theme }, marks);
  }

  remove() {
    window.Plotly.purge(this.plot);
    this.root.remove();
  }
}
