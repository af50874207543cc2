// The first screen: what is going wrong right now?

import { timeChart } from "./chart.js";
import { csvButton } from "./csv.js";
import { h } from "./dom.js";
import { percent, plural, stretch, sum, whole } from "./format.js";
import { gravestFirst, incidentCard, incidentList } from "./incidents.js";
import { badge, card, during, empty, heading, incidentBands, lift, meter, sparkline, stat, table, termChips, toggle, trendOf, trendStretch } from "./parts.js";
import { latestComplaintsCard } from "./posts.js";
import { go, linkTo, linkWith } from "./route.js";

const FEATURES_SHOWN = 12;
const INCIDENT_CARDS = 3;
const INCIDENTS_LISTED = 6;

const complaintsOf = (figures) => figures.posts * (figures.complaint_share ?? 0);
const isBrewing = ({ trend, recent_posts, complaint_share }) => trend === "rising" && recent_posts >= 10 && complaint_share >= 0.5;
const ORDERS = {
  concern: (figures) => [figures.open, isBrewing(figures), complaintsOf(figures)],
  posts: (figures) => [figures.posts],
  trend: (figures) => [{ rising: 3, steady: 2, falling: 1 }[figures.trend] ?? 0, lift(figures)],
  // Shrunk towards a half, so that one complaint in one post does not lead.
  complaints: (figures) => [(complaintsOf(figures) + 2) / (figures.posts + 4)],
};

export async function overviewView(page) {
  const overview = await page.ask("overview", page.range);
  const { edges } = overview.timeline;
  const open = page.incidents.filter((incident) => !incident.resolved_at).sort(gravestFirst);
  const past = page.incidents.filter((incident) => incident.resolved_at).reverse();
  // A report is read after the event, so with nothing open it leads with the worst that happened.
  const gravest = past.filter((each) => each.severity !== "info" && during(overview.timeline, each));
  const leading = open.length || page.status.live ? open.slice(0, INCIDENT_CARDS) : gravest.sort(gravestFirst).slice(0, 1);
  const others = [...open, ...past].filter((incident) => !leading.includes(incident));
  const named = [...page.status.features, ...page.incidents.map((incident) => incident.feature)];
  const explained = Object.keys(page.status.explained).filter((term) => !named.includes(term));
  return [
    heading(verdict(page, open, past), page.status.start && `${stretch(edges[0], edges.at(-1))} UTC`),
    await Promise.all(leading.map((incident) => incidentCard(page, incident))),
    h(
      "div.columns",
      {},
      featuresCard(page, overview, open),
      h(
        "div.stack",
        {},
        totalsCard(page, overview),
        others.length > 0 &&
          card(
            leading.length ? "Other incidents" : "Earlier incidents",
            h("a.quiet", { href: linkTo(page, "incidents") }, "See all"),
            incidentList(page, others.slice(0, INCIDENTS_LISTED)),
          ),
        await latestComplaintsCard(page),
        explained.length > 0 && card("Other terms with facets", [], termChips(page, explained)),
      ),
    ),
  ];
}

function verdict({ product, status }, open, past) {
  if (open.length) return `${product} has ${plural(open.length, "open incident")}`;
  if (!status.live && past.length) return `${product} had ${plural(past.length, "incident")}`;
  if (status.notices.length) return product; // No news is not good news while something keeps us from looking.
  return status.live ? `${product} has no open incidents` : `${product} had no incidents`;
}

function totalsCard(page, { timeline, feature_related, complaint_series }) {
  const counted = sum(timeline.counted);
  const figures = { series: timeline.counted, complaint_series, expected_series: complaint_series.map(() => null) };
  const onSelect = page.served ? (start, end) => go(linkWith(page, { start, end })) : undefined;
  const bands = incidentBands(page.incidents, timeline);
  return card(
    "All posts",
    [],
    h(
      "div.stats",
      {},
      stat(whole(counted), "counted"),
      stat(percent(feature_related / counted), "about features"),
      stat(percent(sum(complaint_series) / counted), "complaints"),
    ),
    page.status.start &&
      timeChart({ id: "chart", label: "All posts over time", height: 130, timeline, figures, bands, onSelect }),
  );
}

function featuresCard(page, { timeline, estimated, features }, open) {
  const order = Object.hasOwn(ORDERS, page.options.order) ? page.options.order : "concern";
  const incidentOf = ({ term }) => open.find((incident) => incident.feature === term);
  const ranked = features
    .map((figures) => [figures, ORDERS[order]({ ...figures, open: Boolean(incidentOf(figures)) })])
    .sort(([, a], [, b]) => a.map((value, at) => b[at] - value).find(Boolean) ?? 0)
    .map(([figures]) => figures);
  const { timed } = page.status;
  const facets = new Map(Object.entries(page.status.explained));

  const header = (selector, name, label, note) =>
    h(
      selector,
      { "aria-sort": name === order && "descending" },
      h("a", { id: `order-${name}`, href: linkWith(page, { order: name }) }, label),
      note && h("small", {}, note),
    );
  const headers = [
    header("th", "concern", "Feature", "by concern"),
    timed && h("th.wide", {}, "Over time"),
    header("th.number", "posts", "Posts", estimated && "estimated"),
    timed && header("th.number", "trend", "Trend", trendStretch(timeline)),
    header("th.number", "complaints", "Complaints"),
  ];
  const row = (figures) =>
    h(
      "tr",
      {},
      h(
        "th",
        { scope: "row" },
        h("a", { href: linkTo(page, "features", figures.term) }, figures.term),
        incidentOf(figures) && [" ", badge(incidentOf(figures).severity, "incident")],
        h("p.meta", {}, facets.get(figures.term)?.join(", ")),
      ),
      timed && h("td.wide", {}, sparkline(figures)),
      h("td.number", {}, whole(figures.posts)),
      timed && h("td.number", {}, trendOf(figures)),
      h("td.number", {}, meter(figures.complaint_share, "complaints")),
    );
  const columns = ["term", "posts", "complaint_share", "trend", "recent_posts", "recent_expected"];
  return card(
    "Features",
    ranked.length > 0 && csvButton(page, "features", columns, () => ranked),
    ranked.length
      ? table(headers, ranked.slice(0, page.options.all ? Infinity : FEATURES_SHOWN).map(row))
      : empty(sum(timeline.counted) ? "None of these posts names a known feature." : "There are no posts in this range."),
    ranked.length > FEATURES_SHOWN && h("p.card-foot", {}, toggle(page, "all", `Show all ${whole(ranked.length)}`, "Show fewer")),
  );
}
