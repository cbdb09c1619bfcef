import { count } from '../text.ts';
import type { Vote } from '../vote.ts';
import { gapBetween, sameScope } from './place.ts';
import { meaningOf, profileOf } from './profile.ts';
import { wordReader } from './words.ts';

const wordsShown = 4;

function describeNearness(vote: Vote, others: readonly Vote[]): string {
  const gaps = others.map((other) => gapBetween(vote, other)).filter((gap) => gap !== null);
  if (gaps.length === 0) return 'no line to compare';
  const gap = gaps.reduce((least, next) => Math.min(least, next));
  if (gap === 0) return 'same lines';
  if (gap === Infinity) return 'another file';
  return others.some((other) => sameScope(vote, other)) ? 'same function' : `${count(gap, 'line')} apart`;
}

/** Why a vote is in its group, such as "same lines; shares parseRange, overflow". */
export function explainJoin(vote: Vote, group: readonly Vote[]): string {
  const others = group.filter((other) => other !== vote);
  if (others.length === 0) return 'the only vote';
  const read = wordReader();
  const theirs = others.map((other) => profileOf(other, read).terms);
  const shared = new Map<string, { text: string; telling: boolean }>();
  for (const word of [...read(vote.title), ...read(vote.detail)]) {
    const term = meaningOf(word);
    if (word.filler || shared.has(term) || !theirs.some((terms) => terms.has(term))) continue;
    shared.set(term, { text: word.text, telling: word.code || word.kind !== undefined });
  }
  const words = [...shared.values()].sort((a, b) => Number(b.telling) - Number(a.telling)).slice(0, wordsShown);
  const nearness = describeNearness(vote, others);
  return words.length === 0 ? nearness : `${nearness}; shares ${words.map(({ text }) => text).join(', ')}`;
}
