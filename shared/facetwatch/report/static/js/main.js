// Show the view that the address names, and on a live page keep it fresh.

import { byId, h, present } from "./dom.js";
import { askReport } from "./embedded.js";
import { moment } from "./format.js";
import { showFrame, showNotices } from "./frame.js";
import { incidentView, incidentsView } from "./incidents.js";
import { keywordsView } from "./keywords.js";
import { overviewView } from "./overview.js";
import { heading } from "./parts.js";
import { currentRoute, linkToProduct } from "./route.js";
import { Refusal, askServer } from "./server.js";
import { termView } from "./term.js";

const REFRESH_MS = 5000;

const bundles = JSON.parse(byId("data").textContent);
const main = byId("main");
let turn = 0;
let timer;
let shown = {}; // The address, the place and the answers behind what is on the screen, and since when.

async function loadPage(route, answers) {
  const ask = async (question, query) => {
    const parameters = { product: route.product, ...query };
    if (bundles) return askReport(bundles, question, parameters);
    const answer = await askServer(question, parameters);
    answers.push(JSON.stringify(answer));
    return answer;
  };
  const [status, incidents] = await Promise.all([ask("status"), ask("incidents")]);
  const { range, start, end } = route.options;
  const named = range && (!bundles || status.ranges.includes(range)) ? range : status.default_range;
  const chosen = start && end && !bundles ? { start, end } : { range: named };
  return { ...route, product: status.product, served: !bundles, range: chosen, status, incidents, ask };
}

function viewOf({ view, name }) {
  if (view === "incidents") return name ? incidentView : incidentsView;
  if ((view === "features" || view === "terms") && name) return termView;
  return view === "keywords" ? keywordsView : overviewView;
}

async function show({ refresh = false } = {}) {
  clearTimeout(timer);
  const [mine, address, route, answers] = [++turn, location.hash, currentRoute(), []];
  const moved = address !== shown.address;
  if (moved) main.setAttribute("aria-busy", "true");
  let page, content, fault;
  try {
    page = await loadPage(route, answers);
    content = await viewOf(route)(page);
  } catch (error) {
    if (!(error instanceof Refusal)) reportError(error);
    fault = error;
  }
  if (mine !== turn) return; // The reader has moved on.
  main.removeAttribute("aria-busy");
  if (page) showFrame(page, moved);
  if (fault?.passing) {
    if (moved) swap([], {});
    const age = shown.at ? ` What is shown is from ${moment(shown.at)} UTC.` : "";
    showNotices([{ kind: "stale", title: "Waiting", text: `${fault.message}${age} The page will keep trying.` }]);
  } else {
    showNotices(page?.status.notices ?? []);
    const place = [page?.product, route.view, route.name].join("/");
    const fresh = { address, place, also: route.options.also, answers: answers.sort().join(), at: Date.now() };
    if (fault) content = heading("Nothing to show", fault.message, " ", h("a", { href: linkToProduct(page?.product) }, "Go to the overview"));
    if (refresh && !moved && fresh.answers === shown.answers) shown.at = fresh.at;
    else if (!refresh || moved || !isBeingRead()) swap(content, fresh);
  }
  if (!bundles && (!page || page.status.live || fault?.passing)) timer = setTimeout(refreshIfSeen, REFRESH_MS);
}

function refreshIfSeen() {
  if (!document.hidden) show({ refresh: true });
}

let touchedAt = 0;
for (const type of ["pointermove", "pointerdown", "keydown"]) main.addEventListener(type, () => (touchedAt = Date.now()));

/** A refresh must not pull a row from under the pointer or undo a selection, but nor may those hold it off for long. */
function isBeingRead() {
  const busy = Date.now() - touchedAt < REFRESH_MS / 2 || !getSelection().isCollapsed;
  return busy && Date.now() - shown.at < 6 * REFRESH_MS;
}

function swap(content, fresh) {
  const focused = main.contains(document.activeElement) ? document.activeElement : null;
  const twins = () => [...main.querySelectorAll("[id], [href]")].filter((each) => (focused.id ? each.id === focused.id : each.href === focused.href));
  const nth = focused && twins().indexOf(focused);
  const { scrollY } = window;
  main.replaceChildren(...present([content]));
  document.title = present([main.querySelector("h1")?.textContent, "Facetwatch"]).join(" · ");
  if (fresh.place === shown.place) {
    if (focused) (twins()[nth] ?? main).focus({ preventScroll: true });
    scrollTo(0, scrollY);
    if (fresh.also !== shown.also) main.querySelector(".picked")?.scrollIntoView({ block: "center" });
  } else if (shown.place) {
    if (document.activeElement !== byId("product")) main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  shown = fresh;
}

addEventListener("hashchange", () => show());
addEventListener("visibilitychange", () => bundles || refreshIfSeen());
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => show()); // Charts are painted, not styled.
show();
