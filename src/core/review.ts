import type { ChangedFile, Skipped } from './diff.ts';
import type { Finding } from './finding.ts';
import type { ReportedLane, RoundSummary, Signature } from './report.ts';
import type { Quorum } from './verdict.ts';

/** A reviewable file without its text. Each hunk is its id, its first line and its length on the new side. */
export interface FileOutline {
  path: string;
  oldBlob: string;
  hunks: [id: string, start: number, length: number][];
}

/** All that a verdict needs to know of a change, so that an unchanged one is not read again. */
export interface Snapshot {
  base: string;
  head: string | null;
  tree: string;
  /** Equal for two changes with the same hunks, whatever their commits. */
  key: string;
  /** Like `key`, but skipped files count too, unless they are ignored. Findings and overrides go by this one. */
  exactKey: string;
  /** A digest of the paths and globs that chose the files. */
  filter: string;
  files: FileOutline[];
  skipped: Skipped[];
  size: string;
  /** Newest first. */
  commits: string[];
  /** The subject of the oldest commit. */
  goal: string;
  uncommitted: boolean;
  description: string;
  /** How it was chosen, so that `status` can look at the same change. */
  committedOnly: boolean;
  givenBase?: string;
  /** The base is a commit that the user picked, so a part of the branch may be out of sight. */
  narrowed: boolean;
}

export interface Coverage {
  /** A digest of the rubric and focus that the lanes were given. */
  rubric: string;
  focus: string;
  /** The focus came from `--focus`, which later commands do not repeat. */
  focusFlag?: boolean;
  /** Covered hunks, each with the last round whose change had it. */
  hunks: Record<string, number>;
  /** The keys of the changes that are covered whole. */
  changes: string[];
  /** The latest of those, which a later round is measured from. */
  baseline: Pick<Snapshot, 'tree' | 'head' | 'files'> | null;
}

/** One call to one lane. */
export interface Call extends ReportedLane {
  /** Unique, so that a saved answer is never counted twice. */
  token: string;
  task: 'review' | 'check';
  attempt: number;
  /** The ids of the parts and questions that it was sent. */
  parts: string[];
}

export interface Round {
  number: number;
  key: string;
  exactKey: string;
  rubric: string;
  /** Some of the change was covered when it began. */
  later: boolean;
  panel: string[];
  quorum: Quorum;
  /** From 1. A round that was interrupted or missed its quorum is taken up again. */
  attempt: number;
  calls: Call[];
  state: 'running' | 'short' | 'complete';
}

/** On the default branch: the base, which stays put until `tree` is cleared and new work arrives. */
export interface Pin {
  base: string;
  head: string | null;
  tree: string;
  cleared: boolean;
}

/** The stored form. A change to it needs a new format version and a migration in the ledger. */
export interface Review {
  id: string;
  /** The local branch, or the pull request, or null. */
  name: string | null;
  /** The git directory of the work tree that it began in. */
  origin: string;
  partial: boolean;
  /** The command that reviews its change again. */
  command?: string;
  /** The snapshot that every place in `findings` refers to. */
  snapshot: Snapshot | null;
  coverage: Coverage;
  round: Round | null;
  history: RoundSummary[];
  findings: Finding[];
  overrides: (Signature & { exactKey: string })[];
  pin?: Pin;
  /** The snapshot's blobs that hold no key, so that a later round scans only what changed. */
  keyless: string[];
  /** The release that found so. Another may know more kinds of key. */
  scannedBy?: string;
}

/** A review that has been brought up to a change. */
export type CurrentReview = Review & { snapshot: Snapshot };

export function noCoverage(rubric = '', focus = ''): Coverage {
  return { rubric, focus, hunks: {}, changes: [], baseline: null };
}

export function newReview(identity: Pick<Review, 'id' | 'name' | 'origin' | 'partial'>): Review {
  const { id, name, origin, partial } = identity;
  const lists = { history: [], findings: [], overrides: [], keyless: [] };
  return { id, name, origin, partial, snapshot: null, coverage: noCoverage(), round: null, ...lists };
}

export function outlineOf({ path, oldBlob, hunks }: ChangedFile): FileOutline {
  return {
    path,
    oldBlob,
    hunks: hunks.map(({ id, newStart, lines }) => [id, newStart, lines.filter((line) => line[0] !== '-').length]),
  };
}

export function hunkIds(files: FileOutline[]): string[] {
  return files.flatMap(({ hunks }) => hunks.map(([id]) => id));
}

/** The last round, if it was about the change and the rubric as they are now. */
export function roundOnSnapshot({ round, snapshot, coverage }: Review): Round | null {
  return round && round.key === snapshot?.key && round.rubric === coverage.rubric ? round : null;
}

/** The number of the round that the snapshot has, or will get. */
export function upcomingRound({ round, snapshot }: Review): number {
  return (round?.number ?? 0) + (round?.key === snapshot?.key ? 0 : 1);
}
