import type { Vote } from '../vote.ts';

const widthWeight = 2;

/** A review that was written elsewhere may give an absolute path or a bare name. */
export function sameFile(a: string, b: string): boolean {
  if (a.length < b.length) return sameFile(b, a);
  return a === b || (a[a.length - b.length - 1] === '/' && a.endsWith(b));
}

export function sameQuote(a: Vote, b: Vote): boolean {
  return a.quote !== '' && a.quote.trim() === b.quote.trim();
}

/** The lines between two ranges: 0 when they overlap, Infinity across files, and null when a place is unknown. */
export function gapBetween(a: Vote, b: Vote): number | null {
  if (a.file === null || b.file === null) return null;
  if (!sameFile(a.file, b.file)) return Infinity;
  if (a.line === null || b.line === null) return sameQuote(a, b) ? 0 : null;
  return Math.max(0, a.line - (b.endLine ?? b.line), b.line - (a.endLine ?? a.line));
}

export function sameScope(a: Vote, b: Vote): boolean {
  return Boolean(a.scope) && a.scope === b.scope;
}

/** The gap, in lines, corrected for what else is known of the two places. */
export function distanceBetween(a: Vote, b: Vote, gap: number): number {
  if (a.line === null || b.line === null || gap === Infinity) return gap;
  // One title in two functions is one mistake made twice. Otherwise one of them may be a callback inside the other.
  const twoScopes = gap > 0 && Boolean(a.scope && b.scope) && a.scope !== b.scope;
  if (twoScopes && a.title === b.title) return Infinity;
  // A wide range says little about where the defect is.
  const span = Math.max(a.endLine ?? a.line, b.endLine ?? b.line) - Math.min(a.line, b.line);
  const distance = gap + (span - gap) * widthWeight;
  // A lane that skips an old finding may report its look-alike nearby, and nothing else would tell them apart.
  return distance * (a.round === b.round ? 1 : 2) * (sameScope(a, b) ? 0.5 : twoScopes ? 2 : 1);
}
