// Posts as bars, with complaints inside them and the expected level as a line. Drawn by uPlot.

import { h } from "./dom.js";
import { MINUTE_MS, dayOf, hourOf, lasting, monthOf, plural, rough, stretch, whole } from "./format.js";

const DAY_MS = 1440 * MINUTE_MS;
const BUCKET_NAMES = { 1: "minute", 60: "hour", 1440: "day", 10080: "week" };
const LEAST_POSTS_FOR_SHARE = 10;

/**
 * `bands` are stretches to shade: {start, end, colour}. `onSelect(start, end)` is called for a bar that is clicked,
 * bars that are dragged over, or the bar at which Enter is pressed.
 */
export function timeChart({ id, label, height, timeline, figures, bands = [], onSelect, shares = false }) {
  const bucket = BUCKET_NAMES[timeline.step_minutes] ?? lasting(0, timeline.step_minutes * MINUTE_MS);
  const hasExpected = figures.expected_series.some((value) => value != null);
  const key = h(
    "span.key",
    {},
    h("span.swatch.all", {}, `${shares ? "Share of all posts" : "Posts"} per ${bucket}`),
    h("span.swatch.complaints", {}, "Complaints"),
    hasExpected && h("span.swatch.expected", {}, "Expected"),
    bands.some((band) => band.colour === "--band") && h("span.swatch.band", {}, "Incident"),
  );
  const readout = h("figcaption", { "aria-live": "polite" }, key);
  const description = `${label}. The arrow keys move from bar to bar.`;
  const plot = h("time-plot", { id, tabindex: 0, role: "application", "aria-label": description });
  plot.given = { height, timeline, figures, bands, onSelect, shares };
  plot.onBucket = (bucket) => readout.replaceChildren(bucket == null ? key : describeBucket(timeline, figures, bucket));
  return h("figure.chart", {}, plot, readout);
}

function describeBucket({ edges, counted }, { series, complaint_series, expected_series }, bucket) {
  const expected = expected_series[bucket];
  return h(
    "span",
    {},
    h("b", {}, plural(series[bucket], "post")),
    series !== counted && ` of ${whole(counted[bucket])}`,
    `, ${plural(complaint_series[bucket], "complaint")}`,
    expected != null && `, ${rough(expected)} expected`,
    ` · ${stretch(edges[bucket], edges[bucket + 1])}`,
  );
}

customElements.define(
  "time-plot",
  class extends HTMLElement {
    connectedCallback() {
      const { timeline, figures, height, shares } = this.given;
      this.edges = timeline.edges.map(Date.parse);
      this.step = timeline.step_minutes * MINUTE_MS;
      // The outer buckets may be cut short. Their bars stand where whole ones would.
      this.centres = timeline.counted.map((_, bucket) => (Math.floor(this.edges[0] / this.step) + bucket + 0.5) * this.step);
      const asShares = (series) =>
        timeline.counted.map((all, at) => (all < LEAST_POSTS_FOR_SHARE || series[at] == null ? null : (100 * series[at]) / all));
      const counts = [figures.series, figures.complaint_series, figures.expected_series];
      const data = [this.centres, ...(shares ? counts.map(asShares) : counts)];
      this.style.height = `${height}px`; // At once, since uPlot takes its size later and the page would jump.
      this.plot = new uPlot(this.options(), data, this);
      this.plot.over.addEventListener("click", () => this.select(this.plot.cursor.idx));
      this.addEventListener("keydown", (event) => this.press(event));
      this.addEventListener("blur", () => this.plot.setCursor({ left: -10, top: -10 }));
      this.resizing = new ResizeObserver(() => this.plot.setSize({ width: this.clientWidth, height }));
      this.resizing.observe(this);
    }

    disconnectedCallback() {
      this.resizing.disconnect();
      this.plot.destroy();
    }

    colour(name) {
      return getComputedStyle(this).getPropertyValue(name);
    }

    options() {
      const axis = { stroke: this.colour("--muted"), font: `12px ${getComputedStyle(this).fontFamily}`, ticks: { show: false } };
      const paths = uPlot.paths.bars({ size: [0.8, 48], radius: 0 });
      const bars = (colour) => ({ paths, width: 0, fill: this.colour(colour), points: { show: false } });
      const steps = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7].flatMap((power) => [power, 2 * power, 5 * power]);
      return {
        width: this.clientWidth,
        height: this.given.height,
        ms: 1,
        padding: [8, 18, 0, 0],
        tzDate: (at) => uPlot.tzDate(new Date(at), "Etc/UTC"),
        legend: { show: false },
        cursor: { y: false, points: { show: false }, drag: { x: !!this.given.onSelect, setScale: false, dist: 6 } },
        scales: {
          x: { range: () => [this.centres[0] - this.step / 2, this.centres.at(-1) + this.step / 2] },
          y: { range: (_, __, most) => [0, Math.max(2, 1.08 * most)] },
        },
        axes: [
          { ...axis, size: 26, space: 70, grid: { show: false }, values: (_, at, __, ___, step) => tickLabels(at, step) },
          {
            ...axis,
            space: 32,
            incrs: steps,
            size: (_, labels) => 14 + 7 * (labels?.at(-1).length ?? 2),
            grid: { stroke: this.colour("--line"), width: 1 },
            values: (_, ticks) => ticks.map((tick) => whole(tick) + (this.given.shares ? "%" : "")),
          },
        ],
        series: [
          {},
          bars("--bar"),
          bars("--complaint"),
          { stroke: this.colour("--text"), width: 1.5, dash: [3, 3].map((px) => px * devicePixelRatio), points: { show: false } },
        ],
        hooks: {
          drawClear: [(plot) => this.shade(plot)],
          setCursor: [(plot) => this.onBucket(plot.cursor.idx)],
          setSelect: [(plot) => this.dragged(plot)],
        },
      };
    }

    shade(plot) {
      const { left, top, width, height } = plot.bbox;
      const place = (at) => Math.min(Math.max(plot.valToPos(Date.parse(at), "x", true), left), left + width);
      plot.ctx.save();
      for (const { start, end, colour } of this.given.bands) {
        const [from, to] = [place(start), end ? place(end) : left + width];
        plot.ctx.fillStyle = this.colour(colour);
        if (to > from) plot.ctx.fillRect(from, top, Math.max(to - from, 3), height);
      }
      plot.ctx.restore();
    }

    dragged(plot) {
      const { left, width } = plot.select;
      if (width) this.select(plot.posToIdx(left), plot.posToIdx(left + width));
    }

    select(first, last = first) {
      const { edges } = this.given.timeline;
      if (first != null) this.given.onSelect?.(edges[first], edges[last + 1]);
    }

    press(event) {
      const last = this.centres.length - 1;
      const at = this.plot.cursor.idx ?? last + 1;
      const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last }[event.key];
      if (event.key === "Enter") this.select(this.plot.cursor.idx);
      if (next === undefined || event.altKey || event.metaKey) return;
      event.preventDefault();
      this.plot.setCursor({ left: this.plot.valToPos(this.centres[Math.min(Math.max(next, 0), last)], "x"), top: 1 });
    }
  },
);

function tickLabels(ticks, step) {
  return ticks.map((at) => (step >= 28 * DAY_MS ? monthOf(at) : at % DAY_MS ? hourOf(at) : dayOf(at)));
}
