import { csvButton } from "./csv.js";
import { h } from "./dom.js";
import { moment, plural, whole } from "./format.js";
import { badge, card, empty, heading, meter, table, toggle } from "./parts.js";
import { linkTo, linkToTerm } from "./route.js";

const CHANGES_SHOWN = 20;
const ORIGINS = { pin: "pinned", seed: "seed", spec: "technical source", about: "general source", posts: "posts" };

export async function keywordsView(page) {
  const { keywords, changes, learned_at, learned_from_posts } = await page.ask("keywords");
  const { timed } = page.status;
  const row = ({ term, variants, posts, probability, origin }) =>
    h(
      "tr",
      {},
      h(
        "th",
        { scope: "row" },
        h("a", { href: linkTo(page, "features", term) }, term),
        h("span.also", {}, variants.filter((variant) => variant !== term).join(", ")),
      ),
      h("td.wide.muted", {}, ORIGINS[origin]),
      h("td.number", {}, whole(posts)),
      h("td.number", {}, meter(probability, "plain")),
    );
  const headers = [
    h("th", {}, "Keyword", h("small", {}, "and its other spellings")),
    h("th.wide", {}, "From"),
    h("th.number", {}, "Posts", h("small", {}, "when learned")),
    h("th.number", {}, "Means a feature"),
  ];
  const changeItem = ({ term, change, reason, at }) =>
    h(
      "li",
      {},
      h("div.title", {}, h("a", { href: linkToTerm(page, term) }, term), badge(change), timed && h("time.meta", {}, moment(at))),
      h("p.meta", {}, reason),
    );
  const columns = ["term", "variants", "probability", "posts", "origin", "category"];
  return [
    heading(
      plural(keywords.length, "keyword"),
      learned_at
        ? `The words that mean a feature of ${page.product}, learned from ${plural(learned_from_posts, "post")}${timed ? ` on ${moment(learned_at)}` : ""}.`
        : "Nothing has been learned yet. These come from the product's settings and documents.",
    ),
    h(
      "div.columns",
      {},
      card(
        "Most mentioned first",
        keywords.length > 0 && csvButton(page, "keywords", columns, () => keywords),
        keywords.length ? table(headers, keywords.map(row)) : empty("There are no keywords yet."),
      ),
      card(
        "What changed, and why",
        [],
        changes.length
          ? h("ol.rows", {}, changes.slice(0, page.options.all ? Infinity : CHANGES_SHOWN).map(changeItem))
          : empty("Nothing has changed since the first keywords were learned."),
        changes.length > CHANGES_SHOWN && h("p.card-foot", {}, toggle(page, "all", `Show all ${changes.length}`, "Show fewer")),
      ),
    ),
  ];
}
