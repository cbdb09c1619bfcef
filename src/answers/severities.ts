import { type Severity, severities } from '../core/vote.ts';
import { normalName } from './fields.ts';

const spellings: Record<Severity, string> = {
  P0: 'p0 0 critical blocker fatal 严重 致命',
  P1: 'p1 1 high major error important blocking urgent severe mustfix 高',
  P2: 'p2 2 medium moderate normal warning warn shouldfix 中',
  P3: 'p3 3 low lower minor nit nitpick trivial info informational note hint suggestion style optional 低',
};
const byWord = new Map(severities.flatMap((level) => spellings[level].split(' ').map((word) => [word, level])));

/** Reads "P1", 1, "HIGH", "🔴 High priority" and "P1 (urgent)". */
export function severityOf(value: unknown): Severity | undefined {
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  // Full-width letters, as a Chinese or Japanese keyboard gives them.
  const text = String(value).normalize('NFKC');
  if (/\d[.\d/]/.test(text)) return undefined;
  const words = text.match(/[a-z\d\u4e00-\u9fff]+/gi) ?? [];
  return byWord.get(normalName(words.join(''))) ?? byWord.get(normalName(words[0] ?? ''));
}

/** Takes a leading "[P1]", "(high)", "P1:" or "Nit:" off a title. "High memory use" keeps its first word. */
export function splitTag(title: string): { severity?: Severity; rest: string } {
  const match =
    /^[^\w[(\u4e00-\u9fff]{0,6}(?:[[(]([^\])]{1,20})[\])]|(P[0-3])\b|([a-z]{3,13})(?=:| [-–—] ))[\s:–—-]*/i.exec(title);
  const tag = match?.[1] ?? match?.[2] ?? match?.[3] ?? '';
  // "[0]" and "[low, high)" are code, and "Error:" may be the message that a finding is about.
  const severity = /^\d|,|^Error$/.test(tag) ? undefined : severityOf(tag);
  return match && severity ? { severity, rest: title.slice(match[0].length) } : { rest: title };
}
