import type { Change } from '../../change/change.ts';
import { isWaived } from '../../change/skip.ts';
import { readLines } from '../../change/source.ts';
import { adopt, counterpartOf } from '../../core/adopt.ts';
import { editsOf } from '../../core/anchor.ts';
import { carry, carryBlind, filesOf, leftChange } from '../../core/carry.ts';
import { hunksAt } from '../../core/coverage.ts';
import type { ChangedFile } from '../../core/diff.ts';
import { type Finding, shownVote } from '../../core/finding.ts';
import { withoutFalseAge } from '../../core/refusal.ts';
import { type CurrentReview, hunkIds, type Review, type Snapshot, upcomingRound } from '../../core/review.ts';
import { readOther } from '../../ledger/housekeeping.ts';
import type { Shelf } from '../../ledger/store.ts';
import { version } from '../../system/package.ts';
import { withCode } from './code.ts';
import type { Context } from './index.ts';
import { keylessBlobs, withScannedKeys } from './keys.ts';
import { loadReview } from './target.ts';

async function editsSince(
  { snapshot, since }: Change,
  from: Snapshot,
  findings: Finding[],
): Promise<ChangedFile[] | null> {
  const skipped = [...snapshot.skipped, ...from.skipped];
  const paths = [
    ...from.files.map(({ path }) => path),
    ...filesOf(findings),
    ...skipped.flatMap(({ file, reason }) => (isWaived(reason) ? [] : [file])),
  ];
  // An ignored file is looked at once, when it appears, in case a finding's code was moved there. It may be too large.
  const known = new Set(from.skipped.map(({ file }) => file));
  const appeared = snapshot.skipped.map(({ file }) => file).filter((file) => !known.has(file));
  return (await since(from.tree, [...paths, ...appeared])) ?? since(from.tree, paths);
}

/** Findings from the snapshot `from`, moved to the change as it is now. */
export async function carryTo(
  change: Change,
  findings: Finding[],
  from: Snapshot | null,
  round: number,
): Promise<Finding[]> {
  if (findings.length === 0) return findings;
  const { snapshot } = change;
  // A rebase may bring another lock file along, and still leave the change alone.
  const sameChange =
    from?.exactKey === snapshot.exactKey || (from?.key === snapshot.key && from.base !== snapshot.base);
  const step = { key: snapshot.exactKey, sameChange, round };
  const edits = from && (await editsSince(change, from, findings));
  const moved = edits
    ? carry(findings, editsOf(edits), step)
    : carryBlind(findings, await readLines(change.source, snapshot.tree, filesOf(findings)), snapshot, step);
  return from?.narrowed && from.base !== snapshot.base
    ? moved.map((finding) => withoutFalseAge(finding, snapshot))
    : moved;
}

/** The commits that this change has or, on a branch's first review, had before an amend or a rebase. */
async function lineageOf({ target }: Context, { snapshot, round }: CurrentReview): Promise<Set<string>> {
  const branch = round ? undefined : target.scope?.branch;
  const git = target.repository?.git;
  const tips = branch && (await git?.ask(['rev-list', '-g', '-n100', `refs/heads/${branch}`, '--']));
  // The commit that the branch began at is in its log too, but is no part of its change.
  const former = tips && (await git?.ask(['rev-list', '-n2000', '--stdin'], { input: `${tips}\n^${snapshot.base}\n` }));
  return new Set([...snapshot.commits, ...(former ? former.split('\n') : [])]);
}

type Kinship = 'ancestor' | 'shares commits' | 'shares code';

function kinshipOf(other: CurrentReview, review: CurrentReview, lineage: Set<string>): Kinship | undefined {
  const [theirs, ours] = [other.snapshot, review.snapshot];
  const bothDetached =
    other.name === null && review.name === null && other.origin === review.origin && theirs.base === ours.base;
  if (theirs.key === ours.key || lineage.has(theirs.commits[0] ?? '')) return 'ancestor';
  if (theirs.commits.some((commit) => lineage.has(commit))) return 'shares commits';
  if (bothDetached) return 'shares commits';
  return other.findings.some(mayBeHere(theirs, ours)) ? 'shares code' : undefined;
}

/** With no commit in common: a finding in a hunk that both changes have, or on uncommitted work in one of our files. */
function mayBeHere(theirs: Snapshot, ours: Snapshot): (finding: Finding) => boolean {
  const [hunks, paths] = [new Set(hunkIds(ours.files)), new Set(ours.files.map(({ path }) => path))];
  return (finding) => {
    const vote = shownVote(finding);
    return (
      paths.has(vote.file ?? '') &&
      (vote.uncommitted === true || hunksAt(theirs.files, vote).some(([id]) => hunks.has(id)))
    );
  };
}

async function findingsFrom(
  { change }: Context,
  other: CurrentReview,
  kinship: Kinship | 'parent',
  round: number,
): Promise<Finding[]> {
  const { snapshot } = change;
  const candidates =
    kinship === 'shares code' ? other.findings.filter(mayBeHere(other.snapshot, snapshot)) : other.findings;
  const left = leftChange({ ...snapshot, narrowed: false });
  // Whoever takes a review's coverage takes its findings. A sibling's are ours only if the very code is here too.
  const isHere = (finding: Finding): boolean =>
    !shownVote(finding).changed && hunksAt(snapshot.files, shownVote(finding)).length > 0;
  const carried = await carryTo(change, candidates, other.snapshot, round);
  return carried.filter(
    (finding) =>
      !left(finding) &&
      (kinship === 'parent' || kinship === 'ancestor' || finding.seenIn.includes(snapshot.exactKey) || isHere(finding)),
  );
}

/** Renaming, stacking or detaching sheds no finding, and a new review does not pay again for what its parent read. */
async function inherit(context: Context, own: CurrentReview, shelves: Shelf[]): Promise<CurrentReview> {
  const others = shelves.flatMap((shelf) => {
    const other = readOther(shelf, loadReview);
    return other?.snapshot && !other.partial && other.snapshot.files.length + other.findings.length > 0
      ? [other as CurrentReview]
      : [];
  });
  if (others.length === 0 || own.snapshot.files.length === 0) return own;
  const lineage = await lineageOf(context, own);
  const kin = others.flatMap((other) => {
    const kinship = kinshipOf(other, own, lineage);
    return kinship ? [{ other, kinship }] : [];
  });
  const closeness = ({ other, kinship }: (typeof kin)[number]): number =>
    Number(other.coverage.changes.includes(own.snapshot.key)) * 2 + Number(kinship === 'ancestor');
  kin.sort((a, b) => closeness(b) - closeness(a));

  const parent =
    own.round || own.findings.length > 0 ? undefined : kin.find(({ kinship }) => kinship !== 'shares code')?.other;
  let review = own;
  if (parent) {
    const { coverage, round, history, overrides } = parent;
    review = { ...own, coverage, round, history, overrides };
  }
  for (const { other, kinship } of kin.sort((a, b) => Number(b.other === parent) - Number(a.other === parent))) {
    const round = upcomingRound(review);
    const theirs = await findingsFrom(context, other, other === parent ? 'parent' : kinship, round);
    const pairs = theirs.map((finding) => ({ finding, twin: counterpartOf(finding, review.findings) }));
    review = { ...review, findings: other === parent ? theirs : adopt(review.findings, pairs, round) };
  }
  return review;
}

/** Follows the review's findings to the new snapshot, takes in those of related reviews, and scans for keys. */
export async function catchUp(
  context: Context,
  stored: Review,
  moved: boolean,
  others: Shelf[],
): Promise<CurrentReview> {
  const { change, masked } = context;
  const current = { ...stored, snapshot: change.snapshot };
  const carried = moved
    ? await carryTo(change, stored.findings, stored.snapshot, upcomingRound(current))
    : stored.findings;
  const review = await inherit(context, { ...current, findings: carried }, others);
  if (!moved && review.findings.length === carried.length) return review;
  const findings = await withScannedKeys(review.findings, change, masked, upcomingRound(review));
  return {
    ...review,
    findings: await withCode(findings, masked, change.snapshot.tree),
    keyless: await keylessBlobs(change, masked),
    scannedBy: version,
  };
}
