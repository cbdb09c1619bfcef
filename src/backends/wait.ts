const unitSeconds: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600, d: 86_400 };
const months = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

function fromHeaders(headers: Record<string, string | undefined>, now: Date): number {
  const { 'retry-after-ms': milliseconds, 'retry-after': after, 'anthropic-ratelimit-unified-reset': reset } = headers;
  if (milliseconds) return Number(milliseconds) / 1000;
  if (after) return /^[\d.]+$/.test(after) ? Number(after) : (Date.parse(after) - now.getTime()) / 1000;
  return Number(reset) - now.getTime() / 1000;
}

/** "try again in 1.5s", "retry after 20 seconds", "will reset after 2h3m4s". */
function fromSpan(text: string): number {
  const span = /(?:again|retry|resets?)[ -](?:in|after):? ~?((?:[\d.]{1,12} ?[a-z]{0,12},? ?){1,4})/i.exec(text)?.[1];
  if (!span) return Number.NaN;
  const parts = [...span.toLowerCase().matchAll(/(\d+(?:\.\d+)?) ?(ms|[smhd])?/g)];
  return parts.reduce((sum, [, amount, unit = 's']) => sum + Number(amount) * (unitSeconds[unit] ?? 0), 0);
}

/** "resets 1:49pm (UTC)", "try again at Jan 5th, 2027 1:44 PM". The CLIs print this machine's local time. */
function fromClock(text: string, now: Date): number {
  const match =
    /(?:resets|again at) (?:([a-z]{3}) (\d\d?)(?:st|nd|rd|th)?,? (?:(\d{4}),? )?(?:at )?)?(\d\d?)(?::(\d\d))? ?([ap])m/i.exec(
      text,
    );
  if (!match) return Number.NaN;
  const [, month, day, year, hour, minute = '0', half = ''] = match;
  const time = new Date(now);
  if (month) time.setFullYear(Number(year ?? now.getFullYear()), months.indexOf(month.toLowerCase()), Number(day));
  // The seconds are not printed, so wait for the end of that minute.
  time.setHours((Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0), Number(minute) + 1, 0, 0);
  // Just past means a moment ago. Further back, it is tomorrow's or next year's.
  if (now.getTime() - time.getTime() > 120_000) {
    if (!month) time.setDate(time.getDate() + 1);
    else if (!year) time.setFullYear(time.getFullYear() + 1);
  }
  return (time.getTime() - now.getTime()) / 1000;
}

/** The seconds that an error's headers or words say to wait, if they say. */
export function waitIn(text: string, headers: Record<string, string | undefined>, now: Date): number | undefined {
  const stamp = Number(/"resets_at": ?(\d{10})\b/.exec(text)?.[1]) - now.getTime() / 1000;
  const seconds = [fromHeaders(headers, now), stamp, fromSpan(text), fromClock(text, now)].find(Number.isFinite);
  return seconds === undefined ? undefined : Math.max(0, seconds);
}
