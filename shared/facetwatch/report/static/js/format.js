// Numbers and times as text. Times are UTC, as in the alerts and the files.

export const MINUTE_MS = 60_000;

export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const whole = (value) => Math.round(value).toLocaleString("en");
export const rough = (value) => (value >= 10 ? whole(value) : value < 0.1 ? "<0.1" : String(+value.toFixed(1)));
export const plural = (count, noun) => `${whole(count)} ${noun}${Math.round(count) === 1 ? "" : "s"}`;

/** Text as a pattern that matches only itself. */
export const literally = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

export function percent(share) {
  if (!Number.isFinite(share)) return "–";
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
}

const utc = (options) => {
  const format = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...options });
  return (at) => format.format(new Date(at));
};
export const hourOf = utc({ hour: "2-digit", minute: "2-digit" });
export const dayOf = utc({ day: "numeric", month: "short" });
export const monthOf = utc({ month: "short", year: "numeric" });
export const dateOf = utc({ day: "numeric", month: "short", year: "numeric" });
export const moment = (at) => `${dateOf(at)}, ${hourOf(at)}`;

export function stretch(start, end) {
  if (new Date(end) - new Date(start) > 3 * 1440 * MINUTE_MS) return `${dateOf(start)} – ${dateOf(end)}`;
  return `${moment(start)} – ${dateOf(start) === dateOf(end) ? hourOf(end) : moment(end)}`;
}

export function lasting(start, end) {
  const minutes = Math.max(0, Math.round((new Date(end) - new Date(start)) / MINUTE_MS));
  if (minutes < 60) return plural(minutes, "minute");
  if (minutes < 360 && minutes % 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  if (minutes < 2880) return plural(minutes / 60, "hour");
  return minutes < 90 * 1440 ? plural(minutes / 1440, "day") : plural(minutes / (30.44 * 1440), "month");
}

/** The terms whose posts are an incident's own. */
export const tracked = ({ terms, wordings }) => [terms[0], ...Object.keys(wordings)];
