import { csvButton } from "./csv.js";
import { h } from "./dom.js";
import { moment, plural, stretch, whole } from "./format.js";
import { badge, card, empty, toggle } from "./parts.js";
import { go, linkToTerm, linkWith } from "./route.js";

const POSTS_AT_ONCE = 20;
const MOST_SHOWN = 1000;
const MOST_EXPORTED = 20_000;

/** What a chart needs so that its bars pick the posts. */
export function barsPickPosts(page) {
  const { from, to } = page.options;
  return {
    bands: from && to ? [{ start: from, end: to, colour: "--picked" }] : [],
    onSelect: (start, end) => go(linkWith(page, { from: start, to: end, shown: null })),
  };
}

/** `query` names a feature, a term or an incident, and `term` is the name that its marks carry. */
export async function postsCard(page, query, term) {
  const { from, to, complaints } = page.options;
  const also = page.options.also || undefined;
  const picked = Boolean(Date.parse(from) < Date.parse(to));
  const wanted = { ...query, ...(picked && { start: from, end: to }), also, complaints: Boolean(complaints) };
  const limit = Math.min(Math.max(parseInt(page.options.shown) || POSTS_AT_ONCE, 1), MOST_SHOWN);
  const { total, posts } = await page.ask("posts", { ...wanted, offset: 0, limit });

  async function everyPost() {
    const all = new Map(); // New posts shift the pages. Two files may use the same ids.
    for (let offset = 0; offset < Math.min(total, MOST_EXPORTED); offset += MOST_SHOWN) {
      for (const post of (await page.ask("posts", { ...wanted, offset, limit: MOST_SHOWN })).posts) all.set(post.id + post.text, post);
    }
    return [...all.values()].map((post) => ({ ...post, fields: fieldsOf(post) }));
  }

  const columns = ["id", "created_at", "text", "features", "complaint", "link", "fields"];
  const unpicked = { from: null, to: null, shown: null };
  const narrowed = (text, link, cleared) =>
    h("p.picked", {}, h("span", {}, text), link, h("a", { href: linkWith(page, cleared) }, "Clear"));
  const kept = page.served ? "kept" : "in this report";
  return card(
    "Posts",
    [toggle(page, "complaints", "Complaints only", "Show all posts"), total > 0 && csvButton(page, "posts", columns, everyPost)],
    picked &&
      narrowed(
        stretch(from, to),
        page.served && !query.incident && h("a", { href: linkWith(page, { ...unpicked, start: from, end: to }) }, "Zoom in"),
        unpicked,
      ),
    also && narrowed(`With “${also}”`, h("a", { href: linkToTerm(page, also) }, "All about it"), { also: null }),
    total ? h("ol.posts", {}, posts.map((post) => postItem(page, post, [term, also]))) : empty(`None of the posts ${kept} matches.`),
    total > 0 &&
      h(
        "p.card-foot",
        {},
        `${whole(posts.length)} of ${plural(total, "post")} ${kept}${page.status.timed ? ", newest first" : ""}`,
        posts.length < Math.min(total, MOST_SHOWN) &&
          h("a.quiet", { id: "more", href: linkWith(page, { shown: limit + 2 * POSTS_AT_ONCE }) }, "Show more"),
      ),
  );
}

export async function latestComplaintsCard(page) {
  const { posts } = await page.ask("posts", { ...page.range, complaints: true, offset: 0, limit: 4 });
  const item = (post) => postItem(page, { ...post, complaint: false, fields: {} }, []);
  return posts.length > 0 && card(page.status.timed ? "Latest complaints" : "Some complaints", [], h("ol.rows", {}, posts.map(item)));
}

const fieldsOf = (post) => Object.entries(post.fields).flatMap(([name, value]) => (value ? [`${name} ${value}`] : []));

/** The words of these terms are marked, and those of the post's other features underlined. */
function postItem(page, post, terms) {
  const letters = [...post.text];
  let done = 0;
  const upTo = (end) => letters.slice(done, (done = end)).join("");
  const parts = post.marks.map(([start, end, name]) => [
    upTo(start),
    terms.includes(name) ? h("mark", {}, upTo(end)) : h("a.other", { href: linkToTerm(page, name), title: `Feature: ${name}` }, upTo(end)),
  ]);
  return h(
    "li",
    {},
    h("p.text", { dir: "auto" }, parts, upTo(letters.length)),
    h(
      "p.meta",
      {},
      post.complaint && badge("complaint"),
      post.created_at && h("time", { datetime: post.created_at }, moment(post.created_at)),
      fieldsOf(post).map((field) => h("span", {}, field)),
      sourceLink(post),
    ),
  );
}

export function sourceLink({ link }) {
  return /^https?:\/\//i.test(link ?? "") && h("a", { href: link, target: "_blank", rel: "noopener noreferrer" }, "Open the post");
}
