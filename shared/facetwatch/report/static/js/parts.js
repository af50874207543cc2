// The pieces that several views share.

import { h, svg } from "./dom.js";
import { lasting, literally, percent, rough } from "./format.js";
import { linkToTerm, linkWith } from "./route.js";

const LEAD_UP_CHARS = 160;

export function card(title, tools, ...content) {
  return h("section.card", {}, h("div.card-head", {}, h("h2", {}, title), h("div.tools", {}, tools)), content);
}

export const heading = (title, ...below) => h("div.heading", {}, h("h1", {}, title), h("p.muted", {}, below));
export const empty = (...text) => h("p.empty", {}, text);
export const badge = (kind, text = kind) => h(`span.badge.${kind}`, {}, text);
export const stat = (value, label) => h("div.stat", {}, h("b", {}, value), h("span", {}, label));
export const termChips = (page, terms) =>
  h("div.chips", {}, terms.map((term) => h("a.chip", { href: linkToTerm(page, term) }, term)));

export function table(headers, rows) {
  return h("div.scroll", {}, h("table", {}, h("thead", {}, h("tr", {}, headers)), h("tbody", {}, rows)));
}

/** A link that switches one of the view's options on or off. */
export function toggle(page, option, off, on) {
  const set = page.options[option];
  return h("a.quiet", { id: `toggle-${option}`, href: linkWith(page, { [option]: set ? null : 1 }) }, set ? on : off);
}

export function meter(share, kind) {
  const filled = svg("rect", { width: `${100 * (share ?? 0)}%`, height: "100%" });
  return h("span.measure", {}, svg("svg", { class: `meter ${kind}`, "aria-hidden": "true" }, filled), h("span", {}, percent(share)));
}

export function sparkline({ series, complaint_series }) {
  const most = Math.max(...series, 3); // One post is not a peak.
  const bars = (values) => values.map((value, at) => (value ? `M${at} 1v${-value / most}h.8V1z` : "")).join("");
  const frame = { class: "spark", viewBox: `0 0 ${series.length} 1`, preserveAspectRatio: "none", "aria-hidden": "true" };
  return svg("svg", frame, svg("path", { d: bars(series) }), svg("path", { class: "complaints", d: bars(complaint_series) }));
}

/** How many times its usual level. A term that was all but unknown is taken to have been expected once. */
export const lift = (figures) => figures.recent_posts / Math.max(figures.recent_expected, 1);

export function trendOf(figures) {
  if (!figures.trend) return h("span.muted", { title: "Too few earlier posts to compare with" }, "–");
  const title = `${figures.recent_posts} posts, against ${rough(figures.recent_expected)} expected`;
  const text = { rising: `▲ ${rough(lift(figures))}×`, falling: `▼ ${percent(1 - lift(figures))}`, steady: "steady" };
  return h(`span.trend.${figures.trend}`, { title }, text[figures.trend]);
}

export const trendStretch = ({ trend_since, edges }) => `last ${lasting(trend_since, edges.at(-1))}`;

export const during = ({ edges }, { started_at, resolved_at }) =>
  started_at < edges.at(-1) && (!resolved_at || resolved_at > edges[0]);

export const incidentBands = (incidents, timeline) =>
  incidents
    .filter((incident) => during(timeline, incident))
    .map((incident) => ({ start: incident.started_at, end: incident.resolved_at, colour: "--band" }));

/** A sentence with the first of these terms that it holds marked. */
export function quote(text, terms) {
  const anyEnding = (word) => `${literally(word.replace(/(?<=\p{L}{4})(?:ing|ment|ie[ds]|e[ds]|[esy])$/u, ""))}\\p{L}*`;
  const patterns = terms.map((term) => term.split(" ").map(anyEnding).join("[ -]+"));
  const found = patterns.map((pattern) => new RegExp(`(?<![\\p{L}\\p{N}])${pattern}`, "iu").exec(text)).find(Boolean);
  const end = found && found.index + found[0].length;
  // A card shows only a few lines, and a long letter comes to its point late.
  const leadUp = (words) => (words.length > LEAD_UP_CHARS ? words.slice(-LEAD_UP_CHARS / 2).replace(/^\S{0,20}\s*/u, "… ") : words);
  const parts = found ? [leadUp(text.slice(0, found.index)), h("mark", {}, found[0]), text.slice(end)] : text;
  return h("blockquote", { dir: "auto" }, parts);
}
