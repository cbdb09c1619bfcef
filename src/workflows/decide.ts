import { resolve } from 'node:path';
import { pathFromRoot } from '../change/select.ts';
import { snapshotTree } from '../change/snapshot.ts';
import { gitSource, readLines } from '../change/source.ts';
import { type Anchor, anchorAt } from '../core/anchor.ts';
import { UsageError } from '../core/errors.ts';
import {
  type Finding,
  type Refusal,
  type RefusalReason,
  ratingOf,
  refusalReasons,
  shownVote,
  statusOf,
} from '../core/finding.ts';
import { parseEvidence, refusalProblem } from '../core/refusal.ts';
import type { Report, Signature } from '../core/report.ts';
import { keepTrees } from '../ledger/housekeeping.ts';
import { maskText } from '../secrets/scan.ts';
import type { Repository } from '../system/repository.ts';
import { resultOf, type Session } from './session/index.ts';
import { save } from './session/save.ts';
import { withFinding } from './session/stored.ts';
import type { Request } from './session/target.ts';

export interface Decision extends Request {
  id: string;
  reason?: string;
  evidence?: string;
  note?: string;
}

export interface Decided {
  message: string;
  report: Report;
}

export async function sign(repository: Repository | null, note: string): Promise<Signature> {
  const name = process.env.GIT_AUTHOR_NAME || repository?.config.get('user.name') || process.env.USER || 'unknown';
  return { by: name, at: new Date().toISOString(), note: await maskText(note.trim()) };
}

function decide(
  request: Decision,
  change: (finding: Finding, session: Session) => Promise<[Finding, string]>,
): Promise<Decided> {
  return withFinding(request, request.id, true, async (session, id) => {
    const { findings } = session.review;
    const before = findings.find((finding) => finding.id === id) as Finding;
    if (statusOf(before) === 'fixed')
      throw new UsageError(`${id} is fixed, so there is nothing to decide. It reopens by itself if the fix is undone.`);
    const [after, message] = await change(before, session);
    // Later than the decision that it replaces, even if that came from a clock that runs ahead.
    const decidedAt = new Date(Math.max(Date.now(), Date.parse(before.decidedAt ?? '1970') + 1)).toISOString();
    const saved = save(session, {
      ...session.review,
      findings: findings.map((finding) => (finding === before ? { ...after, decidedAt } : finding)),
    });
    if (session.target.repository && saved.review.snapshot.tree !== 'new')
      await keepTrees(session.target.repository, saved.review);
    return { message: `${id} ${message}`, report: resultOf(saved).report };
  });
}

/** The cited file, taken from the top of the repository or else from the current folder. */
async function citedFile(
  session: Session,
  written: string,
  reason: RefusalReason,
): Promise<{ file: string; lines?: string[] }> {
  const repository = session.target.repository as Repository;
  const { base, tree, head } = session.review.snapshot;
  const own = reason === 'pre-existing' ? base : tree;
  // A patch has no trees of its own, so its evidence is in the repository around it.
  const around =
    tree === 'new' && (reason === 'pre-existing' ? (head ?? 'HEAD') : await snapshotTree(repository, 'work tree'));
  const paths = [resolve(repository.root, written), written].map((path) => pathFromRoot(repository, path));
  const found = await readLines(gitSource(repository.git), around || own, paths);
  const [file = written, lines] = [...found][0] ?? [];
  return { file, lines };
}

/** The anchors of a valid refusal, or the reason why it is not one. */
export async function checkRefusal(
  session: Session,
  finding: Finding,
  reason: RefusalReason,
  written: string,
): Promise<Anchor[] | string> {
  const evidence = parseEvidence(written);
  const cited =
    evidence.kind === 'lines'
      ? { ...evidence.place, ...(await citedFile(session, evidence.place.file, reason)) }
      : undefined;
  const problem = refusalProblem(finding, reason, evidence, cited?.lines, session.review.snapshot);
  if (problem) return problem;
  const { file, line, endLine } = shownVote(finding);
  const own = anchorAt(
    { file, line, endLine },
    (await readLines(session.change.source, session.review.snapshot.tree, [file])).get(file ?? ''),
  );
  if (!cited || reason === 'pre-existing') return [own];
  const { lines, ...place } = cited;
  return [own, anchorAt(place, lines)];
}

/** The project's own wording of the four reasons. */
function validReasons({ config }: Session): string {
  const lines = config.rubrics.refusals.split('\n');
  return refusalReasons
    .map(
      (reason) =>
        `  ${lines.find((line) => new RegExp(`^\\W*${reason}\\b`, 'i').test(line))?.replace(/^\s*[-*]\s+/, '') ?? reason}`,
    )
    .join('\n');
}

export function refuse(request: Decision): Promise<Decided> {
  return decide(request, async (finding, session) => {
    const reject = (problem: string): UsageError =>
      new UsageError(
        `${finding.id} was not refused: ${problem}.\nThe valid reasons are:\n${validReasons(session)}\n` +
          `Use: cross-review refuse ${finding.id} --reason REASON --evidence EVIDENCE --note TEXT`,
      );
    const [written = '', evidence = '', note = ''] = [request.reason, request.evidence, request.note].map((text) =>
      text?.trim(),
    );
    const reason = refusalReasons.find((name) => name === written.toLowerCase().replace(/[\s_]/g, '-'));
    if (!reason) throw reject(written ? `"${written}" is not a valid reason` : 'it needs --reason');
    if (!evidence || !note) throw reject(`it needs ${evidence ? '--note, to say why' : '--evidence'}`);
    const anchors = await checkRefusal(session, finding, reason, evidence);
    if (typeof anchors === 'string') throw reject(anchors);
    const refusal: Refusal = { reason, evidence, anchors, ...(await sign(session.target.repository, note)) };
    return [{ ...finding, refusal }, `is refused as ${reason}.`];
  });
}

export function escalate(request: Decision): Promise<Decided> {
  return decide(request, async (finding, { target }) => {
    const status = statusOf(finding);
    if (!request.note?.trim()) throw new UsageError('An escalation needs --note, to say why.');
    if (status === 'refused')
      throw new UsageError(`${finding.id} is refused. Run cross-review reopen ${finding.id} first.`);
    const escalated = { ...finding, escalation: await sign(target.repository, request.note) };
    return [escalated, `is escalated, and blocks as a ${ratingOf(escalated).severity}.`];
  });
}

export function reopen(request: Decision): Promise<Decided> {
  return decide(request, async (finding, { target }) => {
    const status = statusOf(finding);
    if (status === 'open') throw new UsageError(`${finding.id} is open already.`);
    const reopened = { ...finding, refusal: undefined };
    // A dispute is a model's word, which only an escalation outranks.
    const escalation =
      statusOf(reopened) === 'disputed' ? await sign(target.repository, 'Reopened') : finding.escalation;
    return [{ ...reopened, escalation }, 'is open again.'];
  });
}
