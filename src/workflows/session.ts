import { baseOf } from '../change/base.ts';
import { type Change, gitChange, patchChange } from '../change/change.ts';
import { treeOf } from '../change/revisions.ts';
import type { Scope } from '../change/select.ts';
import { snapshotTree } from '../change/snapshot.ts';
import { type Config, loadConfig } from '../config/load.ts';
import { type DeltaFile, deltaOf, withChangeCovered } from '../core/coverage.ts';
import type { ChangedFile } from '../core/diff.ts';
import type { Report } from '../core/report.ts';
import { type CurrentReview, hunkIds, noCoverage, type Review } from '../core/review.ts';
import { reportOf } from '../core/review-report.ts';
import { digest } from '../core/text.ts';
import { ownOutputs } from '../ledger/outputs.ts';
import { listShelves } from '../ledger/store.ts';
import { type MaskedSource, maskedSource, maskFiles } from '../prompt/mask.ts';
import { defaultBranch, type Repository } from '../system/repository.ts';
import { blankReview, commandFor, loadReview, type Request, type Target } from './target.ts';

/** A review brought up to the change as it is now. Nothing has been sent or stored. */
export interface Session {
  target: Target;
  config: Config;
  change: Change;
  masked: MaskedSource;
  review: CurrentReview;
  /** It differs from what is stored. */
  dirty: boolean;
  /** The command that reviews this change. */
  command: string;
}

export interface Result {
  report: Report;
  /** The diff with its keys masked. */
  files(): Promise<ChangedFile[]>;
}

interface Opened {
  config: Config;
  change: Change;
  review: Review;
}

function trustedCommit(
  repository: Repository,
  { start, head }: Scope,
  base: Promise<string>,
): Promise<string | undefined> | string | undefined {
  if (start.kind === 'branch') return start.branch.tips[0];
  // On the default branch the tip is itself under review.
  return start.kind === 'recent' || (start.kind === 'commit' && head === defaultBranch(repository)?.tips[0])
    ? base.then((commit) => (commit === repository.emptyTree ? (head ?? undefined) : commit))
    : undefined;
}

async function openTrees(repository: Repository, scope: Scope, request: Request, stored: Review): Promise<Opened> {
  const treeFound =
    scope.end === 'commit'
      ? treeOf(repository, scope.head as string)
      : snapshotTree(repository, scope.end, ownOutputs(repository));
  const baseFound = baseOf(repository, scope, treeFound, stored.pin);
  const configFound = Promise.resolve(trustedCommit(repository, scope, baseFound)).then((commit) =>
    loadConfig(repository, request.config, commit),
  );
  const [tree, base, config] = await Promise.all([treeFound, baseFound, configFound]);

  const { pin } = stored;
  const onDefault = scope.start.kind === 'recent';
  // On the default branch, work that follows a cleared stretch is a new review.
  const previous = onDefault && pin?.cleared && pin.base !== base ? { ...stored, ...blankState } : stored;
  const review = { ...previous, pin: onDefault && pin?.base !== base ? { base, tree, cleared: false } : pin };
  const change = await gitChange(repository, scope, { base, tree, ignore: config.settings.ignore }, review.snapshot);
  return { config, change, review };
}

const blankState = { snapshot: null, coverage: noCoverage(), round: null, history: [], findings: [], overrides: [] };

async function openChange(target: Target, request: Request, review: Review): Promise<Opened> {
  if (target.scope) return openTrees(target.repository, target.scope, request, review);
  const config = await loadConfig(target.repository, request.config);
  return { config, review, change: await patchChange(target.patch.text, target.patch.name, config.settings.ignore) };
}

export async function deltaFor({ change, review }: Pick<Session, 'change' | 'review'>): Promise<DeltaFile[]> {
  const { snapshot, coverage } = review;
  if (coverage.changes.includes(snapshot.key)) return [];
  const { baseline } = coverage;
  const [{ files }, edits] = await Promise.all([
    change.diff(),
    baseline
      ? change.since(
          baseline.tree,
          baseline.files.map(({ path }) => path),
        )
      : [],
  ]);
  // Without the baseline's tree there is no telling what was taken out, so everything is read again.
  return deltaOf(
    files,
    snapshot,
    edits ? coverage : { ...coverage, hunks: takenOutOf(review) ? {} : coverage.hunks },
    edits ?? [],
  );
}

/** Whether a file of the baseline has fewer hunks now, or none. */
function takenOutOf({ coverage, snapshot }: CurrentReview): boolean {
  const now = new Map(snapshot.files.map(({ path, hunks }) => [path, hunks.length]));
  return coverage.baseline?.files.some(({ path, hunks }) => hunks.length > (now.get(path) ?? 0)) ?? false;
}

/** Every hunk may be covered though this change as a whole was never sent, as when a stack is squashed. */
async function withKnownCoverage(change: Change, review: CurrentReview): Promise<CurrentReview> {
  const { snapshot, coverage, round } = review;
  const known = coverage.changes.includes(snapshot.key);
  if (known && coverage.baseline?.tree === snapshot.tree) return review;
  const allRead = snapshot.files.length > 0 && hunkIds(snapshot.files).every((id) => Object.hasOwn(coverage.hunks, id));
  const covered = known || (allRead && (await deltaFor({ change, review })).length === 0);
  return covered ? { ...review, coverage: withChangeCovered(coverage, snapshot, round?.number ?? 0) } : review;
}

export interface SessionOptions {
  /** Accept coverage that was gained with a `--focus` flag, which adds to the rubric and takes nothing from it. */
  anyFocus?: boolean;
  /** The same even where the flag replaced a configured focus. */
  lastFocus?: boolean;
  command?: string;
}

export async function openSession(target: Target, request: Request, options: SessionOptions = {}): Promise<Session> {
  const stored = loadReview(target.shelf);
  const opened = await openChange(target, request, stored ?? blankReview(target, request));
  const { config, change } = opened;
  const { snapshot } = change;
  const masked = maskedSource(change.source);
  const before = opened.review.snapshot;
  const moved = before?.tree !== snapshot.tree || before.base !== snapshot.base || before.filter !== snapshot.filter;

  let review: CurrentReview = { ...opened.review, snapshot };
  const shelves = target.scope && !review.partial ? listShelves(target.repository.stateDir) : [];
  const savedAt = shelves.find(({ id }) => id === review.id)?.savedAt ?? 0;
  const others = shelves.filter(
    (shelf) => shelf.id !== review.id && (moved || before.head !== snapshot.head || shelf.savedAt >= savedAt),
  );
  if (moved || others.length > 0) {
    const { catchUp } = await import('./catch-up.ts');
    review = await catchUp({ target, change, masked }, opened.review, moved, others);
  }

  const keepsFlag = review.coverage.focusFlag && (options.lastFocus || (options.anyFocus && !config.settings.focus));
  const flag = request.focus ?? (keepsFlag ? review.coverage.focus : undefined);
  const focus = flag ?? config.settings.focus;
  const rubric = digest(config.rubrics.review, focus);
  if (review.coverage.rubric !== rubric)
    review = { ...review, coverage: { ...noCoverage(rubric, focus), focusFlag: flag !== undefined } };
  review = await withKnownCoverage(change, { ...review, name: target.scope?.branch ?? review.name });
  const dirty = JSON.stringify(review) !== JSON.stringify(stored);
  return {
    target,
    config,
    change,
    masked,
    review,
    dirty,
    command: options.command ?? commandFor({ ...request, focus: flag }, target),
  };
}

export function resultOf({ review, config, command, change, masked }: Session): Result {
  return {
    report: reportOf(review, { gate: config.settings.gate, notes: config.notes, command }),
    files: async () => maskFiles((await change.diff()).files, masked),
  };
}
