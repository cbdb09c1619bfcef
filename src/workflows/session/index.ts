import type { Change } from '../../change/change.ts';
import type { Config } from '../../config/load.ts';
import { type DeltaFile, deltaOf, withChangeCovered } from '../../core/coverage.ts';
import type { ChangedFile } from '../../core/diff.ts';
import type { Report } from '../../core/report.ts';
import { type CurrentReview, hunkIds, noCoverage, type Review } from '../../core/review.ts';
import { reportOf } from '../../core/review-report.ts';
import { digest } from '../../core/text.ts';
import { listShelves } from '../../ledger/store.ts';
import { type MaskedSource, maskedSource, maskFiles } from '../../prompt/mask.ts';
import { version } from '../../system/package.ts';
import { commandFor } from './command-line.ts';
import { openChange } from './open-change.ts';
import { blankReview, loadReview, type Request, type Target } from './target.ts';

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

export type Context = Pick<Session, 'target' | 'change' | 'masked'>;

export interface Result {
  report: Report;
  /** The diff with its keys masked. */
  files(): Promise<ChangedFile[]>;
}

export async function deltaFor({ change, review }: Pick<Session, 'change' | 'review'>): Promise<DeltaFile[]> {
  const { snapshot, coverage } = review;
  if (coverage.changes.includes(snapshot.key)) return [];
  const { baseline } = coverage;
  const paths = baseline?.files.map(({ path }) => path) ?? [];
  const [{ files }, edits] = await Promise.all([change.diff(), baseline ? change.since(baseline.tree, paths) : []]);
  // Without the baseline's tree there is no telling what was taken out, so everything is read again.
  return edits ? deltaOf(files, snapshot, coverage, edits) : deltaOf(files, snapshot, noCoverage(), []);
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

/** Coverage gained with a `--focus` flag is good for `status`, and for the gate unless the config has a focus of its own. */
function focusFlagOf(
  { focus, verb = 'review' }: Request,
  { coverage }: Review,
  { settings }: Config,
): string | undefined {
  const keepsFlag = coverage.focusFlag && (verb === 'status' || (verb === 'gate' && !settings.focus));
  return focus ?? (keepsFlag ? coverage.focus : undefined);
}

/** `onUnread` is told early of a change that nothing stored can cover, so that work on it can start. */
export async function openSession(
  target: Target,
  request: Request,
  onUnread?: (context: Context) => void,
): Promise<Session> {
  const stored = loadReview(target.shelf);
  const opened = await openChange(target, request, stored ?? blankReview(target, request));
  const { config, change } = opened;
  const { snapshot } = change;
  const masked = maskedSource(change.source, new Set(opened.review.scannedBy === version ? opened.review.keyless : []));
  const before = opened.review.snapshot;
  const moved = before?.tree !== snapshot.tree || before.base !== snapshot.base || before.filter !== snapshot.filter;

  let review: CurrentReview = { ...opened.review, snapshot };
  const shelves = target.scope && !review.partial ? listShelves(target.repository.stateDir) : [];
  const savedAt = shelves.find(({ id }) => id === review.id)?.savedAt ?? 0;
  const others = shelves.filter(
    (shelf) => shelf.id !== review.id && (moved || before.head !== snapshot.head || shelf.savedAt >= savedAt),
  );
  const context = { target, change, masked };
  if (!stored && others.length === 0 && snapshot.files.length > 0) onUnread?.(context);
  if (moved || others.length > 0) {
    const { catchUp } = await import('./catch-up.ts');
    review = await catchUp(context, opened.review, moved, others);
  }

  const flag = focusFlagOf(request, review, config);
  const focus = flag ?? config.settings.focus;
  const rubric = digest(config.rubrics.review, focus);
  if (review.coverage.rubric !== rubric)
    review = { ...review, coverage: { ...noCoverage(rubric, focus), focusFlag: flag !== undefined } };
  review = await withKnownCoverage(change, { ...review, name: target.scope?.branch ?? review.name });
  const dirty = JSON.stringify(review) !== JSON.stringify(stored);
  const command = commandFor(request.verb === 'gate' ? 'gate' : 'review', { ...request, focus: flag }, target);
  return { target, config, change, masked, review, dirty, command };
}

export function resultOf({ review, config, command, change, masked }: Session): Result {
  return {
    report: reportOf(review, { gate: config.settings.gate, notes: config.notes, command }),
    files: async () => maskFiles((await change.diff()).files, masked),
  };
}
