// All that the page shows is in its address: #/product/view/name?options

const RANGE_OPTIONS = ["range", "start", "end"];

export function currentRoute() {
  const [path, ...query] = location.hash.replace(/^#\/?/, "").split("?");
  const [product, view, ...name] = path.split("/").map(decodePart);
  const options = Object.fromEntries(new URLSearchParams(query.join("?")));
  return { product: product || undefined, view: view || "", name: name.join("/"), options };
}

function decodePart(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part; // Grafana does not quote a feature's name.
  }
}

function address({ product, view, name, options }) {
  const query = String(new URLSearchParams(Object.entries(options).filter(([, value]) => value != null)));
  const path = [product, view, name].filter(Boolean).map((part) => encodeURIComponent(part.toWellFormed()));
  return `#/${path.join("/")}${query && "?"}${query}`;
}

/** Another view of the same product and time range. */
export function linkTo(page, view, name) {
  const options = Object.fromEntries(RANGE_OPTIONS.map((option) => [option, page.options[option]]));
  return address({ product: page.product, view, name, options });
}

/** The same view with some options changed. */
export const linkWith = (page, changes) => address({ ...page, options: { ...page.options, ...changes } });

export const linkToProduct = (product) => address({ product, options: {} });

export const linkToTerm = (page, term) => linkTo(page, page.status.features.includes(term) ? "features" : "terms", term);

export function go(link) {
  location.hash = link;
}
