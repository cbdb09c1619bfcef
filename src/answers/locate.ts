import { type ChangedFile, numberedLines } from '../core/diff.ts';
import type { Claim, Place } from '../core/vote.ts';

const squash = (text: string): string => text.replace(/\s+/g, ' ').trim();
// A shorter quote, such as a brace, is in too many lines to overrule a number.
const shortestQuote = 6;

/** The path in `paths` that a lane meant: as written, under a prefix, in other letter case, or by its last parts. */
export function resolvePath(written: string, paths: readonly string[], exactly = false): string | undefined {
  const only = (found: string[]): string | undefined => (found.length === 1 ? found[0] : undefined);
  if (paths.includes(written)) return written;
  const path = written
    .replace(/^"(.*)"$/s, '$1')
    .replaceAll('\\', '/')
    .replace(/^(\.\/)+/, '');
  const plain = [path, path.replace(/^[ab]\//, '')].find((each) => paths.includes(each));
  if (plain !== undefined || exactly) return plain;
  const lower = `/${path.toLowerCase().normalize()}`;
  const folded = (each: string): string => `/${each.trim().toLowerCase().normalize()}`;
  const tails = paths.filter((each) => lower.endsWith(folded(each))).sort((a, b) => b.length - a.length);
  const longer = paths.filter((each) => folded(each).endsWith(lower));
  return longer.length > 0 ? (tails.find((each) => folded(each) === lower) ?? only(longer)) : tails[0];
}

/** The quote's first telling line, as written and without the number and sign that the prompt put before it. */
function needlesOf(quote: string): string[] {
  const line = quote.split('\n').find((line) => squash(line).length >= shortestQuote && !line.startsWith('```')) ?? '';
  const needles = [line, line.replace(/^\s*(\d+\s?[+|: ]|[+-])/, ''), line.replace(/^\s*`(.*)`\s*$/, '$1')].map(squash);
  return [...new Set(needles)].filter((needle) => needle.length >= shortestQuote);
}

/** The lines that hold the quote, whole ones if there are any. */
export function findQuote(quote: string, lines: readonly { text: string; newLine: number }[]): number[] {
  for (const needle of needlesOf(quote)) {
    const word = needle.split(' ').reduce((a, b) => (b.length > a.length ? b : a));
    const holding = lines.filter(({ text }) => text.includes(word) && squash(text).includes(needle));
    const whole = holding.filter(({ text }) => squash(text) === needle);
    if (holding.length > 0) return (whole.length > 0 ? whole : holding).map(({ newLine }) => newLine);
  }
  return [];
}

export function numbered(lines: readonly string[]): { text: string; newLine: number }[] {
  return lines.map((text, n) => ({ text, newLine: n + 1 }));
}

type Lines = Pick<Place, 'line' | 'endLine'> & { quoted: boolean };

/** Trusts the quote over the number. A quote of a removed line lands where that line was. */
export function locateLines(claim: Claim, lines: string[], changed?: ChangedFile): Lines {
  const { line, quote } = claim;
  const length = line !== null && claim.endLine !== null ? Math.max(0, claim.endLine - line) : 0;
  const at = (first: number, quoted: boolean): Lines => {
    const start = Math.max(1, Math.min(first, lines.length || first));
    return { line: start, endLine: Math.max(start, Math.min(start + length, lines.length)), quoted };
  };
  const cited = line === null ? [] : lines.slice(Math.max(0, line - 1), line + length);
  if (line !== null && findQuote(quote, numbered(cited)).length > 0) return at(line, true);

  const diff = quote ? (changed?.hunks.flatMap(numberedLines) ?? []) : [];
  const removed = findQuote(
    quote,
    diff.filter(({ sign }) => sign === '-'),
  );
  const found = [...(quote ? findQuote(quote, numbered(lines)) : []), ...removed];
  const added = new Set(
    found.length > 1 && line === null ? diff.filter(({ sign }) => sign !== ' ').map(({ newLine }) => newLine) : [],
  );
  const distance = (candidate: number): number =>
    line === null ? Number(!added.has(candidate)) : Math.abs(candidate - line);
  const nearest = found.sort((a, b) => distance(a) - distance(b))[0];
  if (nearest !== undefined && lines.length > 0) return at(nearest, true);
  return line === null ? { line: null, endLine: null, quoted: false } : at(line, nearest !== undefined);
}

const opensScope = /\b(function|def|fn|func|fun|sub|class|impl)\b|\)[^=;]*(=>|\{)\s*\{?\s*$/;
const controlFlow = /^\W*(if|else|for|while|switch|catch|try|do|return|await)\b/;

/** The first line of the function or class around a line, going by indentation. */
export function scopeAt(lines: string[], line: number): string | undefined {
  let depth = Number.POSITIVE_INFINITY;
  for (let n = Math.min(line, lines.length) - 1; n >= Math.max(0, line - 400) && depth > 0; n -= 1) {
    const text = (lines[n] as string).slice(0, 200);
    const indent = text.search(/\S/);
    if (indent < 0 || indent >= depth) continue;
    if (opensScope.test(text) && !controlFlow.test(text)) return text.trim();
    depth = indent;
  }
  return undefined;
}
