import { h } from "./dom.js";
import { plural } from "./format.js";
import { card, empty, quote, termChips } from "./parts.js";
import { linkWith } from "./route.js";

const FACETS_SHOWN = 8;

export function facetsCard(page, indicators) {
  const item = ({ term, posts, sentences }) =>
    h(
      "li",
      {},
      h("p.facet", {}, h("a", { href: linkWith(page, { also: term, shown: null }), title: "Show these posts" }, term), h("span.muted", {}, plural(posts, "post"))),
      sentences.slice(0, 1).map(({ text }) => quote(text, [term])),
    );
  const none = indicators
    ? empty("Too few posts say the same thing about it.")
    : empty("A report has the facets of the top terms. For any other, run ", h("code", {}, "facetwatch run web --from DIR"), ".");
  return card("What people say", [], indicators?.length ? h("ol.facets", {}, indicators.slice(0, FACETS_SHOWN).map(item)) : none);
}

export function similarCard(page, model) {
  const terms = model?.similar.map(({ term }) => term) ?? [];
  return terms.length > 0 && card("Talked about in similar ways", [], termChips(page, terms));
}
