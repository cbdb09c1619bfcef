import { validate } from '#validators/export';
import { adopt, counterpartOf } from '../core/adopt.ts';
import { UsageError } from '../core/errors.ts';
import { type Finding, ratingOf, statusOf } from '../core/finding.ts';
import { parseEvidence, refusalProblem } from '../core/refusal.ts';
import { upcomingRound } from '../core/review.ts';
import { count } from '../core/text.ts';
import { keepTrees } from '../ledger/housekeeping.ts';
import { formatVersion } from '../ledger/store.ts';
import { readInput, writeAtomically } from '../system/files.ts';
import { withLock } from '../system/lock.ts';
import { conform, parseJson } from '../system/schema.ts';
import { checkRefusal } from './decide.ts';
import { carryTo } from './session/catch-up.ts';
import { withCode } from './session/code.ts';
import type { Session } from './session/index.ts';
import { save } from './session/save.ts';
import { openBranch } from './session/stored.ts';
import { findTarget, type Request } from './session/target.ts';

type Exported = Omit<Finding, 'edits' | 'fixedIn' | 'fixedRound' | 'stale' | 'checked' | 'opinions' | 'code'>;

const largestFile = 32 * 2 ** 20;

/** Writes the branch's unfixed findings and the decisions on them. Coverage never travels. */
export async function exportReview(request: Request, file: string): Promise<string> {
  const { review } = await openBranch(await findTarget(request, false), request);
  const findings = review.findings
    .filter((finding) => statusOf(finding) !== 'fixed')
    .map(({ edits, fixedIn, fixedRound, stale, checked, opinions, code, ...exported }): Exported => exported);
  writeAtomically(file, `${JSON.stringify({ version: formatVersion, findings }, null, 2)}\n`);
  return `Exported ${count(findings.length, 'finding')} to ${file}.`;
}

function readExport(file: string, text: string): Finding[] {
  const remedy = 'Make it again with cross-review status --export FILE.';
  if (text.length > largestFile) throw new UsageError(`${file} is over the limit of 32 MB. ${remedy}`);
  const value = parseJson(text, file, remedy);
  if (((value as { version?: number } | null)?.version ?? 0) > formatVersion) {
    throw new UsageError(`${file} is from a newer cross-review. Upgrade cross-review to import it.`);
  }
  // Field by field, so that a file cannot claim a fix or a check that did not happen here.
  return conform<{ findings: Exported[] }>(value, validate, file, remedy).findings.map(
    ({ id, firstRound, votes, seenIn, secret, refusal, escalation, decidedAt, dispute }) => ({
      id,
      firstRound,
      votes,
      seenIn,
      secret,
      refusal,
      escalation,
      decidedAt,
      code: '',
      opinions: [],
      checked: true,
      fixedIn: [],
      edits: [],
      stale: false,
      // With no model behind it here, the dispute ends at the first vote from this side.
      dispute: dispute && { ...dispute, by: [] },
    }),
  );
}

/** Why an imported refusal does not count here. The file may have been written by anyone. */
async function objectionTo(session: Session, finding: Finding, { refusal }: Finding): Promise<string | undefined> {
  if (!refusal) return undefined;
  const evidence = parseEvidence(refusal.evidence);
  if (evidence.kind !== 'lines' || refusal.reason === 'pre-existing') {
    const checked = await checkRefusal(session, finding, refusal.reason, refusal.evidence);
    return typeof checked === 'string' ? checked : undefined;
  }
  // Its lines may have moved since, so the anchor stands in for the number: it lapses unless that code is here.
  if (refusal.reason === 'deferred')
    return refusalProblem(finding, refusal.reason, evidence, undefined, session.review.snapshot);
  return refusal.anchors[1]?.print && refusal.anchors[1].file && refusal.anchors[1].line
    ? undefined
    : 'its evidence is not anchored to any code';
}

/** Adds findings that are new here, and takes later decisions on those that are not. Nothing here is closed but by a valid refusal. */
export async function importReview(request: Request, file: string, text: string = readInput(file)): Promise<string[]> {
  const incoming = readExport(file, text);
  const target = await findTarget(request, true);
  return withLock(target.shelf.writeLock, async () => {
    const session = await openBranch(target, request);
    const { review, change, masked } = session;
    const round = upcomingRound(review);
    const pairs: { finding: Finding; twin?: Finding }[] = [];
    const notes: string[] = [];
    for (const carried of await carryTo(change, incoming, null, round)) {
      const twin = counterpartOf(carried, review.findings);
      // The scanner here has the last word on which keys there are.
      if (carried.secret && !twin) continue;
      const objection = await objectionTo(session, twin ?? carried, carried);
      if (objection)
        notes.push(
          `The refusal of ${carried.id} (${ratingOf(twin ?? carried).severity}) was not imported: ${objection}.`,
        );
      pairs.push({ twin, finding: objection ? { ...carried, refusal: undefined, decidedAt: undefined } : carried });
    }
    const findings = adopt(review.findings, pairs, round);
    const saved = save(session, { ...review, findings: await withCode(findings, masked, review.snapshot.tree) });
    if (target.repository) await keepTrees(target.repository, saved.review);
    return [
      `Imported ${count(incoming.length, 'finding')} from ${file}, ${findings.length - review.findings.length} of them new here.`,
      ...notes,
    ];
  });
}
