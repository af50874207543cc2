// One feature, or any term that was searched for.

import { timeChart } from "./chart.js";
import { h } from "./dom.js";
import { facetsCard, similarCard } from "./facets.js";
import { percent, stretch, sum, whole } from "./format.js";
import { incidentList } from "./incidents.js";
import { card, heading, incidentBands, stat, toggle, trendOf, trendStretch } from "./parts.js";
import { barsPickPosts, postsCard } from "./posts.js";
import { linkTo } from "./route.js";

export async function termView(page) {
  const { name } = page;
  const isFeature = page.view === "features" && page.status.features.includes(name);
  const query = { ...page.range, [isFeature ? "feature" : "term"]: name };
  const [chart, posts, model, { keywords }] = await Promise.all([
    page.ask("chart", query),
    postsCard(page, query, name),
    page.ask("facets", query),
    page.ask("keywords"),
  ]);
  const keyword = keywords.find(({ term, variants }) => term === name || (!isFeature && variants.includes(name.toLowerCase())));
  const incidents = page.incidents.filter(({ feature, terms }) => feature === name || terms[0] === name).reverse();
  return [
    isFeature ? heading(name, aboutFeature(page, keyword, model)) : heading(`“${name}”`, aboutTerm(page, keyword)),
    figuresCard(page, chart, incidents),
    h(
      "div.columns.side-first",
      {},
      posts,
      h(
        "div.stack",
        {},
        incidents.length > 0 && card("Incidents", [], incidentList(page, incidents.slice(0, 5))),
        facetsCard(page, model?.indicators),
        similarCard(page, model),
      ),
    ),
  ];
}

function aboutFeature(page, keyword, model) {
  const category = keyword?.category ?? model?.categories[0];
  const spellings = keyword?.variants.filter((variant) => variant !== page.name).slice(0, 8) ?? [];
  return [
    `A feature${category ? ` under ${category}` : ""}${spellings.length ? `, also written ${spellings.join(", ")}` : ""}. `,
    h("a", { href: linkTo(page, "terms", page.name) }, "See the term in every sense"),
  ];
}

function aboutTerm(page, keyword) {
  return [
    "Posts with this term, in any sense or inflection. ",
    keyword && h("a", { href: linkTo(page, "features", keyword.term) }, `See the feature ${keyword.term}`),
  ];
}

function figuresCard(page, { timeline, figures, estimated }, incidents) {
  const { bands, onSelect } = barsPickPosts(page);
  const { edges, counted } = timeline;
  return card(
    page.status.start ? stretch(edges[0], edges.at(-1)) : "In all",
    page.status.start && [
      h("span.muted.wide", {}, "Click or drag on the chart to pick posts"),
      toggle(page, "shares", "Show as shares", "Show as counts"),
    ],
    h(
      "div.stats",
      {},
      stat(whole(figures.posts), estimated ? "posts, estimated from a sample" : figures.posts === 1 ? "post" : "posts"),
      stat(percent(figures.posts / sum(counted)), "of all posts"),
      stat(percent(figures.complaint_share), "complaints"),
      figures.trend && stat(trendOf(figures), trendStretch(timeline)),
    ),
    page.status.start &&
      timeChart({
        id: "chart",
        label: `Posts about ${page.name} over time`,
        height: 220,
        timeline,
        figures,
        bands: [...incidentBands(incidents, timeline), ...bands],
        onSelect,
        shares: Boolean(page.options.shares),
      }),
  );
}
