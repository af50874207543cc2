// What stays from view to view: the header's controls, the notices and the footer. A refresh leaves typing alone.

import { byId, h } from "./dom.js";
import { hourOf } from "./format.js";
import { go, linkTo, linkToProduct, linkToTerm, linkWith } from "./route.js";

const RANGE_NAMES = {
  "1h": "Last hour",
  "6h": "Last 6 hours",
  "24h": "Last 24 hours",
  "7d": "Last 7 days",
  "30d": "Last 30 days",
  "1y": "Last year",
  peak: "Busiest week",
  all: "All time",
  custom: "Choose dates…",
};

/** Leaves the element alone if it would look the same, so that it keeps its focus and is not read out again. */
function update(id, ...children) {
  const [element, fresh] = [byId(id), h("div", {}, children)];
  if (element.innerHTML !== fresh.innerHTML) element.replaceChildren(...fresh.childNodes);
}

export function showNotices(notices) {
  update("notices", notices.map(({ kind, title, text }) => h(`p.notice.${kind}`, {}, h("b", {}, `${title}. `), text)));
}

export function showFrame(page, moved) {
  const { status, view } = page;
  const open = page.incidents.filter((incident) => !incident.resolved_at).length;
  const tab = (name, ...label) => h("a", { href: linkTo(page, name), "aria-current": name === view && "page" }, label);
  update("tabs", tab("", "Overview"), tab("incidents", "Incidents", open > 0 && h("span.count", {}, String(open))), tab("keywords", "Keywords"));
  update("features", status.features.map((value) => h("option", { value })));
  update("product", status.products.map((value) => h("option", { value }, value)));
  update("footer", `${status.live ? `Updated at ${hourOf(Date.now())}. ` : ""}Times are UTC. Copies and floods are counted once.`);
  const offered = (name) => status.ranges.includes(name) || name === page.range.range || (name === "custom" && page.served);
  update("range", Object.entries(RANGE_NAMES).map(([value, label]) => offered(value) && h("option", { value }, label)));

  const [product, range, dates, term] = ["product", "range", "dates", "term"].map(byId);
  byId("home").href = linkToProduct(page.product);
  product.hidden = status.products.length < 2;
  product.value = page.product;
  range.hidden = !status.start || range.length < 2 || view === "incidents" || view === "keywords";
  if (moved) {
    const minute = (at) => (Date.parse(at) >= 0 ? new Date(at).toISOString().slice(0, 16) : "");
    dates.hidden = range.hidden || !page.range.start;
    byId("start").value = minute(page.range.start ?? status.start);
    byId("end").value = minute(page.range.end ?? status.end);
    term.value = view === "terms" ? page.name : "";
  }
  range.value = dates.hidden ? page.range.range : "custom";

  const showRange = (changes) => go(linkWith(page, { range: null, start: null, end: null, from: null, to: null, ...changes }));
  product.onchange = () => go(linkToProduct(product.value));
  range.onchange = () => {
    dates.hidden = range.value !== "custom";
    if (dates.hidden) showRange({ range: range.value });
  };
  dates.oninput = () => byId("end").setCustomValidity(byId("start").value < byId("end").value ? "" : "Choose a later end.");
  dates.onsubmit = () => showRange({ start: `${byId("start").value}:00Z`, end: `${byId("end").value}:00Z` });
  byId("search").onsubmit = () => {
    const typed = term.value.trim();
    if (typed) go(linkToTerm(page, status.features.find((name) => name.toLowerCase() === typed.toLowerCase()) ?? typed));
  };
}

byId("skip").onclick = () => byId("main").focus();
addEventListener("submit", (event) => event.preventDefault());
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, select") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  byId("term").select();
});
