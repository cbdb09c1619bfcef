import { type Anchor, type Edits, editedPlaces, follow, movePlace, reanchor } from './anchor.ts';
import type { Finding } from './finding.ts';
import type { Snapshot } from './review.ts';

interface Step {
  key: string;
  /** The hunks are the same as before, as after a clean rebase. */
  sameChange: boolean;
  /** The round that the new snapshot belongs to. */
  round: number;
}

function withAnchors(finding: Finding, move: <A extends Anchor>(anchor: A) => A): Finding {
  const { votes, refusal } = finding;
  return { ...finding, votes: votes.map(move), refusal: refusal && { ...refusal, anchors: refusal.anchors.map(move) } };
}

/** What lanes said of this very change stands. Otherwise a fix holds until something that may be part of it is touched. */
function afterEdits(finding: Finding, { key, round }: Step, fixTouched: boolean, fresh: Anchor[]): Finding {
  if (finding.secret) return finding;
  if (finding.seenIn.includes(key)) return { ...finding, fixedRound: undefined, edits: [], stale: false };
  const edits = [...finding.edits, ...fresh];
  if (finding.fixedIn.includes(key))
    return { ...finding, fixedRound: finding.fixedRound ?? round, edits, stale: false };
  if (finding.fixedRound !== undefined && !fixTouched) return finding;
  return { ...finding, fixedRound: undefined, edits, stale: finding.stale || fresh.length > 0 };
}

/** Moves findings from one snapshot to the next, given the edits between the two. */
export function carry(findings: Finding[], edits: Edits, step: Step): Finding[] {
  const fresh = editedPlaces(edits);
  return findings.map((finding) => {
    const places = finding.edits.map((place) => movePlace(place, edits));
    const kept = places.filter(({ touched }) => step.sameChange || !touched).map(({ place }) => place);
    const moved = { ...withAnchors(finding, (anchor) => follow(anchor, edits)), edits: kept };
    if (!step.sameChange) return afterEdits(moved, step, kept.length < places.length, fresh);
    // No lane is asked after a clean rebase. What came with it may still be the fix, so `--full` may ask.
    const unexplained = finding.fixedRound === undefined && !finding.seenIn.includes(step.key);
    return unexplained ? { ...moved, edits: [...kept, ...fresh] } : moved;
  });
}

/** The same where the earlier snapshot is not at hand: everything may have changed. */
export function carryBlind(
  findings: Finding[],
  files: Map<string, string[]>,
  snapshot: Snapshot,
  step: Step,
): Finding[] {
  const everywhere = snapshot.files.map(({ path }) => ({ file: path, line: null, endLine: null }));
  return findings.map((finding) => {
    const moved = { ...withAnchors(finding, (anchor) => reanchor(anchor, files.get(anchor.file ?? ''))), edits: [] };
    return afterEdits(moved, step, true, everywhere);
  });
}

/** Every file that the findings point into. */
export function filesOf(findings: Finding[]): Set<string> {
  const anchors = findings.flatMap(({ votes, refusal, edits }) => [...votes, ...(refusal?.anchors ?? []), ...edits]);
  return new Set(anchors.flatMap(({ file }) => file ?? []));
}

/** Tells whether a finding's files are no longer part of the change. */
export function leftChange({ files, skipped, narrowed }: Snapshot): (finding: Finding) => boolean {
  const paths = new Set([...files.map(({ path }) => path), ...skipped.map(({ file }) => file)]);
  return ({ votes }) => {
    // Looking at less of the branch takes nothing out of it.
    if (narrowed && !votes.every((vote) => vote.changed)) return false;
    const gone = votes.every(({ file }) => !paths.has(file ?? ''));
    return gone && (paths.size === 0 || votes.some((vote) => vote.inChange));
  };
}
