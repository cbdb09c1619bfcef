import type { Vote } from '../vote.ts';
import { isForeign, type Word } from './words.ts';

// The position at which a word counts half.
const fadingWords = 60;
const kindWeight = 1.5;
// A word that has added its kind or its parts adds less of itself.
const countedAlready = 0.7;
const repeatWeight = 0.4;

/** What a vote says, in the forms that comparing needs. */
export interface Profile<V extends Vote = Vote> {
  vote: V;
  /** Equal for the votes that one lane listed together. */
  answer: string;
  title: Word[];
  /** Equal for titles that differ only in letter case, punctuation or word endings. */
  heading: string;
  /** How much each term matters to this vote. */
  terms: Map<string, number>;
  /** The code that it names. */
  names: Set<string>;
  /** Those names and the words inside them. */
  nameTerms: Set<string>;
  /** The words of its quote and its enclosing function. */
  source: Set<string>;
  /** Its title is not in Latin letters. */
  foreign: boolean;
}

/** The term that all words for one kind of defect share, or else the word's own. */
export function meaningOf({ kind, key }: Word): string {
  return kind ? `=${kind}` : key;
}

/** Early words count most: a report starts with the defect and goes on to effects and advice. */
function weigh(words: Word[]): Map<string, number> {
  const weights = new Map<string, number>();
  const repeats = new Map<string, number>();
  const add = (term: string, weight: number): void => {
    if (weights.has(term)) repeats.set(term, (repeats.get(term) ?? 1) + 1);
    else weights.set(term, weight);
  };
  words.forEach((word, position) => {
    if (word.filler) return;
    const weight = 1 / (1 + position / fadingWords);
    for (const part of word.parts) add(part, weight);
    if (word.kind) add(meaningOf(word), weight * kindWeight);
    add(word.key, weight * (word.kind || word.parts.length > 0 ? countedAlready : 1));
  });
  repeats.forEach((times, term) => {
    weights.set(term, (weights.get(term) ?? 0) * (1 + repeatWeight * Math.log(times)));
  });
  return weights;
}

export function profileOf<V extends Vote>(vote: V, read: (text: string) => Word[]): Profile<V> {
  const title = read(vote.title);
  const words = title.concat(read(vote.detail));
  const names = new Set<string>();
  const nameTerms = new Set<string>();
  for (const word of words) {
    if (!word.code || word.kind || word.filler) continue;
    names.add(word.key);
    nameTerms.add(word.key);
    for (const part of word.parts) nameTerms.add(part);
  }
  const heading = title.map(({ key }) => key).join(' ') || vote.title;
  const terms = weigh(words);
  // A title of nothing but fillers still has to find its twin.
  if (title.every(({ filler }) => filler)) terms.set(`"${heading}`, 1);
  return {
    vote,
    answer: `${vote.round} ${vote.lane} ${vote.shard}`,
    title,
    heading,
    terms,
    names,
    nameTerms,
    source: new Set(read(`${vote.quote} ${vote.scope ?? ''}`).map(({ key }) => key)),
    foreign: title.some(({ key }) => isForeign(key)),
  };
}
