// A report answers the API's questions from the data that it carries: see bundle.py.

import { MINUTE_MS, literally, sum, tracked } from "./format.js";
import { Refusal } from "./server.js";

export function askReport(bundles, question, query) {
  const same = (a, b) => a.toLowerCase() === b.toLowerCase();
  const bundle = bundles.find(({ status }) => !query.product || same(status.product, query.product));
  if (!bundle) throw new Refusal(`This report has no product called “${query.product}”.`);
  const overview = bundle.overviews[query.range] ?? bundle.overviews.all;
  switch (question) {
    case "overview":
      return overview;
    case "facets":
      return bundle.facets.find((model) => same(model.term, query.feature ?? query.term)) ?? null;
    case "chart":
      if (query.incident) return bundle.incident_charts[query.incident] ?? null;
      return new Map(Object.entries(bundle.term_charts)).get(query.term)?.[query.range] ?? carriedChart(bundle, overview, query);
    case "posts": {
      const posts = carriedPosts(bundle, overview, query).filter((post) => post.complaint || !query.complaints);
      const found = query.also ? holding(bundle, posts, query.also) : posts;
      return { total: found.length, posts: found.slice(query.offset, query.offset + query.limit) };
    }
    default:
      return bundle[question];
  }
}

function carriedChart(bundle, overview, query) {
  const { timeline, estimated, features } = overview;
  const known = features.find((figures) => figures.term === query.feature);
  if (known) return { timeline, estimated, figures: known };
  const edges = timeline.edges.map(Date.parse);
  const [series, complaints] = [0, 0].map(() => timeline.counted.map(() => 0));
  for (const post of carriedPosts(bundle, overview, query)) {
    const bucket = edges.findLastIndex((edge) => edge <= post.at);
    series[bucket] += post.weight;
    complaints[bucket] += post.weight * post.complaint;
  }
  const figures = {
    posts: Math.round(sum(series)),
    complaint_share: sum(complaints) / sum(series),
    series: series.map(Math.round),
    complaint_series: complaints.map(Math.round),
    expected_series: series.map(() => null),
  };
  return { timeline, figures, estimated: bundle.weights.some((weight) => weight !== 1) };
}

function carriedPosts(bundle, { timeline }, query) {
  const incident = bundle.incidents.find(({ id }) => id === query.incident);
  const start = Date.parse(query.start ?? incident?.started_at ?? timeline.edges[0]);
  const end = Date.parse(query.end ?? incident?.resolved_at ?? timeline.edges.at(-1));
  const posts = bundle.posts
    .map((post, row) => ({ ...post, at: bundle.minutes[row] * MINUTE_MS, weight: bundle.weights[row] }))
    .filter(({ at }) => start <= at && at < end);
  if (incident) return holding(bundle, posts, ...tracked(incident));
  if (query.term) return holding(bundle, posts, query.term);
  return posts.filter(({ features }) => (query.feature ? features.includes(query.feature) : features.length));
}

function holding(bundle, posts, ...terms) {
  const patterns = terms.map((term) => termPattern(bundle.inflections, term));
  return posts.flatMap((post) => terms.flatMap((term, at) => withTermMarked(post, patterns[at], term)).slice(0, 1));
}

/** The term in any inflection that the posts use. Links and @names match too, so that they can be passed over. */
function termPattern(inflections, term) {
  const words = term.toLowerCase().match(/[\p{L}\p{N}\p{M}]+(?:['’.][\p{L}\p{N}]+)*/gu);
  if (!words) throw new Refusal("Search for a word or a phrase. Punctuation and emoji are not searched.");
  const spellings = (word) => {
    const stems = [word, word.replace(/(?:s|ed|ing)$/, ""), word.replace(/(?:es|d)$/, ""), word.replace(/ie[sd]$/, "y")];
    const group = stems.map((stem) => inflections.find((each) => each.includes(stem))).find(Boolean);
    return `(?:${[word, ...(group ?? stems.filter((stem) => stem.length > 3))].map(literally).join("|")})`;
  };
  const edge = "[\\p{L}\\p{N}]";
  return new RegExp(`https?://\\S+|@\\w+|(?<!${edge})(${words.map(spellings).join("[ -]*")})(?!${edge})`, "giu");
}

function withTermMarked(post, pattern, term) {
  const codePoints = (units) => [...post.text.slice(0, units)].length;
  const own = [...post.text.matchAll(pattern)]
    .filter((match) => match[1])
    .map((match) => [codePoints(match.index), codePoints(match.index + match[0].length), term]);
  const others = post.marks.filter(([start, end]) => own.every((mark) => end <= mark[0] || mark[1] <= start));
  return own.length ? [{ ...post, marks: [...own, ...others].sort((a, b) => a[0] - b[0]) }] : [];
}
