import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../core/errors.ts';
import type { Review } from '../core/review.ts';
import type { SavedAnswer } from '../core/settle.ts';
import { digest } from '../core/text.ts';
import { readIfPresent, writeAtomically } from '../system/files.ts';

export const formatVersion = 1;

/** One review's files. */
export interface Shelf {
  id: string;
  folder: string;
  /** Held for a whole round, and only by rounds. */
  runLock: string;
  /** Held from a read to the write that follows it. */
  writeLock: string;
}

const reviewFile = 'review.json';
const spareFile = 'review.spare.json';

export function shelfOf(stateDir: string, id: string): Shelf {
  const folder = join(stateDir, 'reviews', id);
  return { id, folder, runLock: join(folder, 'run.lock'), writeLock: join(folder, 'write.lock') };
}

export function namesIn(folder: string): string[] {
  return statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
}

/** Every stored review, the last one written first. */
export function listShelves(stateDir: string): (Shelf & { savedAt: number })[] {
  return namesIn(join(stateDir, 'reviews'))
    .map((id) => shelfOf(stateDir, id))
    .map((shelf) => ({
      ...shelf,
      savedAt: statSync(join(shelf.folder, reviewFile), { throwIfNoEntry: false })?.mtimeMs ?? 0,
    }))
    .sort((a, b) => b.savedAt - a.savedAt);
}

// The checksum catches damage that still parses, which could otherwise read as a review with no findings.
export function seal(content: object): string {
  const text = JSON.stringify(content);
  return `{"version":${formatVersion},"checksum":"${digest(text)}","content":${text}}\n`;
}

export function unseal<T>(text: string, path: string): T | undefined {
  let sealed: { version?: unknown; checksum?: unknown; content?: T } | null;
  try {
    sealed = JSON.parse(text);
  } catch {
    return undefined;
  }
  if (typeof sealed?.version === 'number' && sealed.version > formatVersion) {
    throw new UsageError(
      `${path} is in format ${sealed.version}, from a newer cross-review. Upgrade cross-review to open it.`,
    );
  }
  return sealed?.content && sealed.checksum === digest(JSON.stringify(sealed.content)) ? sealed.content : undefined;
}

export function readReview({ folder }: Shelf): Review | undefined {
  const [path, sparePath] = [join(folder, reviewFile), join(folder, spareFile)];
  const text = readIfPresent(path);
  const review = text === undefined ? undefined : unseal<Review>(text, path);
  if (review) return review;
  const spare = readIfPresent(sparePath);
  if (text === undefined && spare === undefined) return undefined;
  const remedy =
    spare && unseal(spare, sparePath)
      ? `Its spare copy is whole: copy ${sparePath} over it.`
      : `Restore it from a backup, or move ${folder} away to start this review again.`;
  throw new UsageError(`The stored review ${path} is damaged. ${remedy}`);
}

export function writeReview({ folder }: Shelf, review: Review): void {
  const text = seal(review);
  writeAtomically(join(folder, reviewFile), text, { flush: true });
  writeAtomically(join(folder, spareFile), text);
}

export function writeAnswer({ folder }: Shelf, answer: SavedAnswer): void {
  writeAtomically(join(folder, 'answers', `${answer.call.token}.json`), seal(answer));
}

/** A damaged answer is left out, so its lane counts as not having read. */
export function readAnswers({ folder }: Shelf): SavedAnswer[] {
  const paths = namesIn(join(folder, 'answers'))
    .filter((name) => name.endsWith('.json'))
    .map((name) => join(folder, 'answers', name));
  return paths.flatMap((path) => unseal<SavedAnswer>(readIfPresent(path) ?? '', path) ?? []);
}

/** For when the review has taken them in. It also removes drafts that a killed run left. */
export function removeAnswers({ folder }: Shelf): void {
  for (const name of namesIn(folder)) {
    if (name === 'answers' || name.endsWith('.tmp')) rmSync(join(folder, name), { recursive: true, force: true });
  }
}
