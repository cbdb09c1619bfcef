// What two titles show when they start or end with the same words.
import { meaningOf, type Profile } from './profile.ts';
import type { Word } from './words.ts';

// A longer title is a sentence of the report, and those often open alike.
const terseWords = 12;

/** How many words the titles have in common at their start and at their end. */
interface Frame {
  start: number;
  end: number;
}

function frameOf({ title: a }: Profile, { title: b }: Profile): Frame {
  const shortest = Math.min(a.length, b.length);
  let start = 0;
  let end = 0;
  while (start < shortest && a[start]?.key === b[start]?.key) start++;
  while (start + end < shortest && a.at(-1 - end)?.key === b.at(-1 - end)?.key) end++;
  return { start, end };
}

function longest(a: Profile, b: Profile): number {
  return Math.max(a.title.length, b.title.length);
}

function isNewTo(other: Profile, word: Word | undefined): boolean {
  return word !== undefined && !word.filler && !other.terms.has(meaningOf(word));
}

/** Inside the frame, each title has a word that the other vote never uses. */
function diverge(a: Profile, b: Profile, { start, end }: Frame): boolean {
  const addsTo = (other: Profile, { title }: Profile): boolean =>
    title.slice(start, title.length - end).some((word) => isNewTo(other, word));
  return addsTo(a, b) && addsTo(b, a);
}

/** They part for one noun and meet again, as in "No check of the amount allows…" and "No check of the payee allows…". */
function swapsNoun(a: Profile, b: Profile, { start }: Frame): boolean {
  if (start < 3 || longest(a, b) > terseWords || a.title[start - 1]?.key !== 'the') return false;
  const next = a.title[start + 1];
  const meetAgain = next !== undefined && next.key === b.title[start + 1]?.key;
  return meetAgain && isNewTo(b, a.title[start]) && isNewTo(a, b.title[start]);
}

/** One sentence with another subject, as in "No null check on user" and "No null check on order". */
export function swapsSubject(a: Profile, b: Profile): boolean {
  const frame = frameOf(a, b);
  const shared = frame.start + frame.end;
  return (longest(a, b) - shared) * 3 <= shared ? diverge(a, b, frame) : swapsNoun(a, b, frame);
}

/** The terms only name what two terse titles say different things about: "Temp file is public", "Temp file stays". */
export function onlyNameSubject(terms: readonly string[], a: Profile, b: Profile): boolean {
  if (longest(a, b) > terseWords) return false;
  const frame = frameOf(a, b);
  const subject = a.title.filter((word, n) => !word.kind && (n < frame.start || n >= a.title.length - frame.end));
  // Where an identifier is the subject, the words around it are the claim.
  if (subject.some(({ code }) => code)) return false;
  return terms.every((term) => subject.some(({ key }) => key === term)) && diverge(a, b, frame);
}
