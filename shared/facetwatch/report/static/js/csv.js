import { h } from "./dom.js";

// A spreadsheet runs a cell that starts like a formula, and in some regions a semicolon or a line starts a cell.
const FORMULA = /(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;
// It also rounds long numbers, such as posts' ids, and drops leading zeros.
const FRAGILE_NUMBER = /^(?=\d{16,}$|0\d+$|\d+e\d+$)/i;

function csvCell(value) {
  if (value == null) return "";
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  const text = Array.isArray(value) ? value.join(", ") : value;
  return `"${text.replace(FORMULA, "$1'").replace(FRAGILE_NUMBER, "'").replaceAll('"', '""')}"`;
}

/** `columns` names the properties of the records that `load` gives. */
export function csvButton(page, name, columns, load) {
  async function save() {
    const rows = [columns, ...(await load()).map((record) => columns.map((column) => record[column]))];
    const text = rows.map((row) => `${row.map(csvCell).join(",")}\r\n`).join("");
    const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" })); // The mark tells Excel it is UTF-8.
    h("a", { href, download: `${page.product} ${name}.csv` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  const attributes = { type: "button", id: `csv-${name}`, "aria-label": `Export ${name} as CSV`, onclick: save };
  return h("button.quiet", attributes, "Export CSV");
}
