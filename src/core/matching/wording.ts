import type { Profile } from './profile.ts';
import { isForeign } from './words.ts';

// Keeps the rarity of a word from swinging in a round of two or three votes.
const imaginedVotes = 4;
// A term links a vote to this many of its neighbours at most, so time grows in step with the round.
const reach = 32;

interface Posting {
  votes: number[];
  weights: number[];
  /** How many of its votes have been compared. */
  done: number;
}

function postingsOf(profiles: readonly Profile[]): Map<string, Posting> {
  const postings = new Map<string, Posting>();
  profiles.forEach(({ terms }, n) => {
    terms.forEach((weight, term) => {
      const posting = postings.get(term);
      if (!posting) postings.set(term, { votes: [n], weights: [weight], done: 0 });
      posting?.votes.push(n);
      posting?.weights.push(weight);
    });
  });
  return postings;
}

/**
 * Calls `visit` with the TF-IDF cosine of each pair that shares a term, the earlier vote first.
 * The profiles come in order of place.
 */
export function compareWording(
  profiles: readonly Profile[],
  visit: (a: number, b: number, cosine: number) => void,
): void {
  const squares = new Float64Array(profiles.length);
  const latinSquares = new Float64Array(profiles.length);
  const shared = profiles.map((): Posting[] => []);
  postingsOf(profiles).forEach((posting, term) => {
    const { votes, weights } = posting;
    const rarity = Math.sqrt(Math.log(1 + (profiles.length + imaginedVotes) / votes.length));
    const latin = !isForeign(term);
    votes.forEach((n, at) => {
      const weight = (weights[at] as number) * rarity;
      weights[at] = weight;
      squares[n] = (squares[n] as number) + weight ** 2;
      if (latin) latinSquares[n] = (latinSquares[n] as number) + weight ** 2;
      if (votes.length > 1) shared[n]?.push(posting);
    });
  });

  const products = new Float64Array(profiles.length);
  shared.forEach((terms, b) => {
    for (const a of addProducts(terms, products)) {
      // Two languages can share only identifiers and kinds of defect, so nothing else counts against them.
      const lengths = profiles[a]?.foreign === profiles[b]?.foreign ? squares : latinSquares;
      const cosine = (products[a] as number) / Math.sqrt((lengths[a] as number) * (lengths[b] as number) || Infinity);
      products[a] = 0;
      visit(a, b, Math.min(1, cosine));
    }
  });
}

/** Adds up one vote's dot product with each earlier vote, and returns the votes that it reached. */
function addProducts(terms: Posting[], products: Float64Array): number[] {
  const reached: number[] = [];
  for (const posting of terms) {
    const at = posting.done++;
    const { votes, weights } = posting;
    const weight = weights[at] as number;
    for (let earlier = Math.max(0, at - reach); earlier < at; earlier++) {
      const other = votes[earlier] as number;
      if (products[other] === 0) reached.push(other);
      products[other] = (products[other] as number) + weight * (weights[earlier] as number);
    }
  }
  return reached;
}
