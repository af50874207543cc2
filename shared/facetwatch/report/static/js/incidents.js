import { timeChart } from "./chart.js";
import { csvButton } from "./csv.js";
import { h } from "./dom.js";
import { facetsCard, similarCard } from "./facets.js";
import { lasting, moment, percent, plural, rough, tracked, whole } from "./format.js";
import { badge, card, empty, heading, incidentBands, meter, quote, stat, table, termChips } from "./parts.js";
import { barsPickPosts, postsCard, sourceLink } from "./posts.js";
import { linkTo, linkToTerm } from "./route.js";
import { Refusal } from "./server.js";

const SEVERITIES = ["info", "warning", "critical"];
const KINDS = { burst: "A sudden burst", rise: "A gradual rise", watch: "A watched term" };

export const gravestFirst = (a, b) =>
  SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity) || b.authors - a.authors;

const linkToIncident = (page, incident) => linkTo(page, "incidents", incident.id);

/** The feature, and what is said of it if that is another word. */
export function incidentName({ feature, terms: [lead] }) {
  return lead.includes(feature) ? lead : feature.includes(lead) ? feature : `${feature}: ${lead}`;
}

/** The terms that rose with it and its facets, without those that its name already has. */
function saidWith({ feature, terms: [lead, ...others], facets }) {
  return [...new Set([...others, ...facets.map(({ term }) => term)])].filter((term) => term !== lead && term !== feature);
}

function course(page, incident) {
  const { started_at, resolved_at, updated_at } = incident;
  if (resolved_at) return `Began ${moment(started_at)} and lasted ${lasting(started_at, resolved_at)}`;
  const until = page.status.live ? "" : " when the posts end";
  return `Began ${moment(started_at)}, open for ${lasting(started_at, updated_at)}${until}`;
}

const postsWith = (incident) => `Posts with “${tracked(incident).join("” or “")}”`;

const incidentBadges = (incident) => [badge(incident.severity), incident.resolved_at && badge("resolved")];

const incidentStats = ({ observed, expected, authors, complaint_share }) =>
  h(
    "div.stats",
    {},
    stat(whole(observed), `posts, ${rough(expected)} expected`),
    stat(whole(authors), authors === 1 ? "author" : "authors"),
    stat(percent(complaint_share), "complaints"),
  );

const standsOut = ({ field, value, share, usual_share }) =>
  h("p.lift", {}, h("b", {}, `${field} ${value}`), ` in ${percent(share)} of these posts, usually ${percent(usual_share)}`);

function incidentChart(incident, chart, height, { bands = [], onSelect } = {}) {
  const label = `${postsWith(incident)} over time`;
  if (!chart) return null; // A report charts only so many.
  const shaded = [...incidentBands([incident], chart.timeline), ...bands];
  return timeChart({ ...chart, id: `chart-${incident.id}`, label, height, bands: shaded, onSelect });
}

export async function incidentCard(page, incident) {
  const chart = await page.ask("chart", { incident: incident.id });
  const link = h("a", { href: linkToIncident(page, incident) }, incidentName(incident));
  return h(
    `article.card.incident.${incident.resolved_at ? "resolved" : incident.severity}`,
    {},
    h(
      "div",
      {},
      h("div.title", {}, h("h2", {}, link), incidentBadges(incident)),
      h("p.muted", {}, course(page, incident)),
      incidentStats(incident),
      incident.over_represented.slice(0, 1).map(standsOut),
      incident.examples.slice(0, 1).map(({ text }) => quote(text, incident.terms)),
    ),
    h("div", {}, incidentChart(incident, chart, 150), termChips(page, [incident.terms[0], ...saidWith(incident)].slice(0, 6))),
  );
}

export function incidentList(page, incidents) {
  const item = (incident) =>
    h(
      "li",
      {},
      h("div.title", {}, h("a", { href: linkToIncident(page, incident) }, incidentName(incident)), incidentBadges(incident)),
      h("p.meta", {}, saidWith(incident).slice(0, 4).join(", ")),
      h("p.meta", {}, `${moment(incident.started_at)} · ${plural(incident.observed, "post")}, ${rough(incident.expected)} expected`),
    );
  return h("ol.rows", {}, incidents.map(item));
}

export async function incidentsView(page) {
  const incidents = page.incidents.toReversed().sort((a, b) => !b.resolved_at - !a.resolved_at);
  const open = incidents.filter((incident) => !incident.resolved_at).length;
  const row = (incident) =>
    h(
      "tr",
      {},
      h(
        "th",
        { scope: "row" },
        h("div.title", {}, h("a", { href: linkToIncident(page, incident) }, incidentName(incident)), incidentBadges(incident)),
        h("p.meta", {}, saidWith(incident).join(", ")),
      ),
      h("td", {}, moment(incident.started_at)),
      h("td.wide", {}, lasting(incident.started_at, incident.resolved_at ?? incident.updated_at)),
      h("td.number", {}, whole(incident.observed)),
      h("td.number.wide", {}, rough(incident.expected)),
      h("td.number.wide", {}, meter(incident.complaint_share, "complaints")),
    );
  const headers = [
    h("th", {}, "Incident"),
    h("th", {}, "Began"),
    h("th.wide", {}, "Lasted"),
    h("th.number", {}, "Posts"),
    h("th.number.wide", {}, "Expected"),
    h("th.number.wide", {}, "Complaints"),
  ];
  const columns = "id feature terms severity started_at detected_at resolved_at observed expected authors complaint_share";
  return [
    heading("Incidents", `Times when talk about a feature broke from its usual level: ${open} open, ${incidents.length - open} resolved.`),
    card(
      "Open first, then newest",
      incidents.length > 0 && csvButton(page, "incidents", columns.split(" "), () => incidents),
      incidents.length ? table(headers, incidents.map(row)) : empty("No incident has been raised."),
    ),
  ];
}

export async function incidentView(page) {
  const incident = page.incidents.find(({ id }) => id === page.name);
  if (!incident) throw new Refusal(`${page.product} has no such incident. Only the latest are kept.`);
  const [query, isFeature] = [{ incident: incident.id }, page.status.features.includes(incident.feature)];
  const [chart, posts, model] = await Promise.all([
    page.ask("chart", query),
    postsCard(page, query, incident.terms[0]),
    page.ask("facets", { [isFeature ? "feature" : "term"]: incident.feature }),
  ]);
  const example = (post) => h("li", {}, quote(post.text, incident.terms), h("p.meta", {}, post.created_at && moment(post.created_at), sourceLink(post)));
  const raised = `raised after ${lasting(incident.started_at, incident.detected_at)}`;
  return [
    heading([incidentName(incident), " ", incidentBadges(incident)], `${KINDS[incident.kind]}, ${raised}. ${course(page, incident)}.`),
    card(
      postsWith(incident),
      h("a.quiet", { href: linkToTerm(page, incident.feature) }, `All about ${incident.feature}`),
      incidentStats(incident),
      incident.over_represented.map(standsOut),
      incidentChart(incident, chart, 220, barsPickPosts(page)),
    ),
    h(
      "div.columns.side-first",
      {},
      posts,
      h(
        "div.stack",
        {},
        card("Terms that rose together", [], termChips(page, incident.terms)),
        facetsCard(page, incident.facets),
        incident.examples.length > 0 && card("Typical posts", [], h("ol.facets", {}, incident.examples.map(example))),
        similarCard(page, model),
      ),
    ),
  ];
}
