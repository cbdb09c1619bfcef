import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Report } from '../core/report.ts';
import type { CurrentReview } from '../core/review.ts';
import { digest } from '../core/text.ts';
import { opensGate } from '../core/verdict.ts';
import { readIfPresent, writeAtomically } from '../system/files.ts';
import { namesIn, seal, unseal } from './store.ts';

/** A change that passed. It outlasts its review, which ends at a merge or when the next stretch of work begins. */
export interface Passed {
  /** The commit that it starts from, and the tree that it ends in. */
  base: string;
  tree: string;
  head: string | null;
  commits: number;
  /** Recognises it after a rebase. A merge has none of its own. */
  exactKey?: string;
  /** The reviews that vouch for it, each with the base and key of what it read. */
  sources: { review: string; base: string; key: string }[];
  /** By an override, which no later finding takes back. */
  admitted: boolean;
}

const mostKept = 300;
// A file for each, so that two reviews need no lock between them.
const folderOf = (stateDir: string): string => join(stateDir, 'passed');
const pathOf = (stateDir: string, { base, tree }: Passed): string =>
  join(folderOf(stateDir), `${digest(base, tree)}.json`);
const pathsIn = (stateDir: string): string[] =>
  namesIn(folderOf(stateDir)).map((name) => join(folderOf(stateDir), name));

/** A damaged record is left out, so its change counts as not having passed. */
export function readPassed(stateDir: string): Passed[] {
  const paths = pathsIn(stateDir).filter((path) => path.endsWith('.json'));
  return paths.flatMap((path) => unseal<Passed>(readIfPresent(path) ?? '', path) ?? []);
}

export function writePassed(stateDir: string, passed: Passed): void {
  writeAtomically(pathOf(stateDir, passed), seal(passed));
  const paths = pathsIn(stateDir);
  if (paths.length <= mostKept) return;
  const dated = paths.map((path) => ({ path, at: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }));
  for (const { path } of dated.sort((a, b) => b.at - a.at).slice(mostKept)) rmSync(path, { force: true });
}

export function passedOf({ id, snapshot }: CurrentReview, { override }: Report): Passed {
  const { base, tree, head, commits, exactKey, key, uncommitted } = snapshot;
  const [sources, admitted] = [[{ review: id, base, key }], override !== undefined];
  return { base, tree, head, commits: commits.length + Number(uncommitted), exactKey, sources, admitted };
}

/** Records a change that passes. One that is blocked takes back what had passed of the same work. */
export function noteVerdict(stateDir: string, review: CurrentReview, report: Report): void {
  const { base, tree, key } = review.snapshot;
  if (opensGate(report.verdict) || report.override) writePassed(stateDir, passedOf(review, report));
  else if (report.verdict === 'blocked') {
    for (const passed of readPassed(stateDir)) {
      const sameWork =
        passed.tree === tree ||
        passed.sources.some((source) => source.key === key || (source.review === review.id && source.base === base));
      if (sameWork && !passed.admitted) rmSync(pathOf(stateDir, passed), { force: true });
    }
  }
}
