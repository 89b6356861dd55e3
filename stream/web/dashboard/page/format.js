// Numbers and times, in the reader's own conventions and time zone.

const second = 1000, minute = 60 * second, hour = 60 * minute;
export const day = 24 * hour;

export const whole = (n) => Math.round(n).toLocaleString();
export const short = (n) => n.toLocaleString([], { notation: "compact" });
export const plural = (n, noun) => `${whole(n)} ${noun}${n === 1 ? "" : "s"}`;
export const shareOf = (count) => (count.labelled ? count.sarcastic / count.labelled : null);

export function percent(share, digits = 1) {
  return share === null ? "–" : share.toLocaleString([], { style: "percent", maximumFractionDigits: digits });
}

// rate picks the unit that suits the count unitOf, so that two rates can share one.
export function rate(count, period, unitOf) {
  const units = [[second, "second"], [minute, "minute"], [hour, "hour"], [day, "day"]];
  const perUnit = (n, size) => (n * size) / (period.to - period.from);
  const [size, name] = units.find(([size]) => perUnit(unitOf, size) >= 10) ?? units[unitOf ? 3 : 1];
  return `${perUnit(count, size).toLocaleString([], { maximumSignificantDigits: 3 })} per ${name}`;
}

export function duration(ms) {
  const units = [[365 * day, "year"], [day, "day"], [hour, "hour"], [minute, "minute"], [second, "second"]];
  const [size, name] = units.find(([size]) => ms >= size) ?? units.at(-1);
  return plural(Math.floor(ms / size), name);
}

export function againstBaseline(share, baseline) {
  if (share === null || !baseline.share || share === baseline.share) return "";
  const ratio = (share / baseline.share).toLocaleString([], { minimumFractionDigits: 1, maximumFractionDigits: 1 });
  return `${ratio}× the ${baseline.usual ? "usual" : "average"} ${percent(baseline.share)}`;
}

// range spells out the usual span of a quantity.
export function range({ low, high, unit }) {
  if (unit === "clock") return [low, high].map((hours) => new Date(hours * hour).toISOString().slice(11, 16)).join(" to ");
  if (unit === "hour" && high < 2) return range({ low: 60 * low, high: 60 * high, unit: "minute" });
  const number = (n, options) => n.toLocaleString([], { maximumSignificantDigits: 2, ...options });
  if (Intl.supportedValuesOf("unit").includes(unit)) return `${number(low)} to ${number(high, { style: "unit", unit, unitDisplay: "long" })}`;
  return `${number(low)} to ${number(high)}${unit && ` (${unit})`}`;
}

const isToday = (ms) => new Date(ms).toDateString() === new Date().toDateString();

function timeFormat(withDate, withSeconds) {
  return new Intl.DateTimeFormat([], { dateStyle: withDate ? "medium" : undefined, timeStyle: withSeconds ? "medium" : "short", hourCycle: "h23" });
}

export const time = (ms) => timeFormat(!isToday(ms), isToday(ms)).format(ms);

export function period({ from, to }) {
  return timeFormat(!isToday(from), from % minute !== 0 || to % minute !== 0).formatRange(from, to);
}

// tick labels the time axis, whose ticks are this far apart.
export function tick(ms, apart) {
  const date = new Date(ms);
  if (apart >= 28 * day) return date.toLocaleDateString([], { year: "numeric", month: "short" });
  const midnight = date.getHours() + date.getMinutes() + date.getSeconds() === 0;
  if (apart >= day || midnight) return date.toLocaleDateString([], { month: "short", day: "numeric" });
  return timeFormat(false, apart < minute).format(ms);
}

const languageNames = { en: "English", ta: "Tamil", ml: "Malayalam", unscored: "No model" };
export const language = (code) => languageNames[code] ?? code;
