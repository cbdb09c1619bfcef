import { distanceBetween, gapBetween, sameQuote } from './place.ts';
import { meaningOf, type Profile } from './profile.ts';
import { onlyNameSubject, swapsSubject } from './titles.ts';

// Wording this far apart is no evidence either way, and most pairs end here.
const faintest = 0.12;
// The least that one title on the same lines scores, however the details differ.
const sameTitle = 0.5;
// The distance at which half of the reward for nearness is left.
const nearLines = 10;
const nameDiscount = 0.8;
const otherKind = 0.85;

// What the cosine of two votes' wording is multiplied by.
const samePlace = 1.55;
const pointingAtEachOther = 1.2;
const elsewhereWithNames = 0.8;
const elsewhereWithName = 0.5;
const elsewhere = 0.2;
const lookAlike = 0.55;
const listedTogether = 0.25;
const listedApart = -3;

/** It names code that is at the other vote's place and not at its own. */
function pointsAt({ names, source }: Profile, other: Profile): boolean {
  for (const name of names) if (other.source.has(name) && !source.has(name)) return true;
  return false;
}

/** A cause and its effect name the same code, or each other's. The same line twice is a pattern with two fixes. */
function remoteFactor(a: Profile, b: Profile): number {
  if (sameQuote(a.vote, b.vote)) return elsewhere;
  if (pointsAt(a, b) && pointsAt(b, a)) return pointingAtEachOther;
  let links = 0;
  for (const name of a.names) if (b.names.has(name) || b.source.has(name)) links++;
  for (const name of b.names) if (!a.names.has(name) && a.source.has(name)) links++;
  if (links > 1) return elsewhereWithNames;
  return links === 1 && a.heading !== b.heading ? elsewhereWithName : elsewhere;
}

/** Two defects in one piece of code share its names and subject, so agreeing on little else counts for little there. */
function localFactor(a: Profile, b: Profile): number {
  if (a.foreign !== b.foreign) return 1;
  let shared = 0;
  let named = 0;
  const others: string[] = [];
  a.terms.forEach((weight, term) => {
    const product = weight * (b.terms.get(term) ?? 0);
    if (product === 0) return;
    shared += product;
    if (a.nameTerms.has(term) || b.nameTerms.has(term)) named += product;
    else others.push(term);
  });
  const kinds = hasOwnKind(a, b) || hasOwnKind(b, a) ? otherKind : 1;
  return kinds * (1 - nameDiscount * (onlyNameSubject(others, a, b) ? 1 : named / shared) ** 2);
}

/** Its title names code that the other vote never mentions. */
function hasOwnName({ title }: Profile, other: Profile): boolean {
  return title.some(
    ({ code, kind, filler, key }) => code && !kind && !filler && !other.terms.has(key) && !other.source.has(key),
  );
}

/** A later vote about other lines and other code may be a look-alike, which must not hide behind a refused finding. */
function mayBeLookAlike(a: Profile, b: Profile): boolean {
  return a.vote.round !== b.vote.round && (hasOwnName(a, b) || hasOwnName(b, a));
}

function placeFactor(a: Profile, b: Profile, gap: number | null): number {
  if (gap === null) return 1;
  const nearness = 1 / (1 + (distanceBetween(a.vote, b.vote, gap) / nearLines) ** 2);
  if (gap === 0) return (1 + (samePlace - 1) * nearness) * localFactor(a, b);
  const remote = remoteFactor(a, b);
  const factor = nearness < 0.05 ? remote : remote + (samePlace * localFactor(a, b) - remote) * nearness;
  return mayBeLookAlike(a, b) ? factor * lookAlike : factor;
}

/** Its title names kinds of defect, and the other vote mentions none of them. */
function hasOwnKind({ title }: Profile, other: Profile): boolean {
  const named = title.filter((word) => word.kind);
  return named.length > 0 && !named.some((word) => other.terms.has(meaningOf(word)));
}

/** Across languages, the kind of defect is all that can tell two votes on the same code apart. */
function contradict(a: Profile, b: Profile): boolean {
  return a.foreign === b.foreign ? swapsSubject(a, b) : hasOwnKind(a, b) && hasOwnKind(b, a);
}

/** The evidence that two votes are one defect, given the cosine of their wording. Below 0 it is evidence against. */
export function likeness(a: Profile, b: Profile, cosine: number): number {
  if (cosine < faintest && a.heading !== b.heading) return 0;
  const gap = gapBetween(a.vote, b.vote);
  const score = cosine * placeFactor(a, b, gap);
  if (a.answer === b.answer) {
    // A lane that lists like-worded findings in two places tells us that each place is a defect of its own.
    if (gap !== null && (gap > 0 || a.vote.line !== b.vote.line)) return score * listedApart;
    return a.heading === b.heading && a.vote.detail === b.vote.detail ? score : score * listedTogether;
  }
  if (a.heading === b.heading && gap === 0) return Math.max(score, sameTitle);
  return contradict(a, b) ? 0 : score;
}
