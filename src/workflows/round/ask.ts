import { randomUUID } from 'node:crypto';
import { readAnswer } from '../../answers/read.ts';
import { answerSchema } from '../../answers/schema.ts';
import { groupBy } from '../../core/collections.ts';
import { hunksAt } from '../../core/coverage.ts';
import { UnreadableAnswer } from '../../core/errors.ts';
import type { Progress } from '../../core/events.ts';
import type { Call, Round } from '../../core/review.ts';
import { readersByPart, type SavedAnswer } from '../../core/settle.ts';
import { shorten } from '../../core/text.ts';
import { meetsQuorum } from '../../core/verdict.ts';
import type { Check, Place } from '../../core/vote.ts';
import { writeAnswer } from '../../ledger/store.ts';
import type { Panel } from '../../panel/choose.ts';
import { reportedLane } from '../../panel/reported-lane.ts';
import { type Job, type Outcome, runJobs } from '../../panel/run.ts';
import { maskText } from '../../secrets/scan.ts';
import type { Session } from '../session/index.ts';
import { watchConsensus } from './consensus.ts';
import { type LocatedClaim, locator } from './votes.ts';
import { type Assignment, partsOf, type Work } from './work.ts';

/** A round in progress. */
export interface Sitting {
  session: Session;
  panel: Panel;
  round: Round;
  work: Work;
  workspace: string | null;
  progress: Progress;
  timeoutSeconds?: number;
}

export interface Reading {
  claims: LocatedClaim[];
  checks: Check[];
}

export type Question = Omit<Job<Reading>, 'schema'> & { task: Call['task']; parts: string[] };

export function safeChecks(checks: Check[]): Promise<Check[]> {
  return Promise.all(checks.map(async (check) => ({ ...check, reason: shorten(await maskText(check.reason), 1000) })));
}

function answerOf(outcome: Outcome<Reading>, { task, parts }: Question, round: Round): SavedAnswer {
  const { job, model } = outcome;
  const { claims, checks } = outcome.ok ? outcome.value : { claims: [], checks: [] };
  return {
    round: round.number,
    call: { ...reportedLane(outcome), token: randomUUID(), task, attempt: round.attempt, parts },
    votes: claims.map((claim, index) => ({
      ...claim,
      lane: job.lane.id,
      model,
      index,
      round: round.number,
      shard: job.shard,
    })),
    checks,
  };
}

/** Puts the questions to their lanes, and saves each answer the moment it arrives. */
export async function ask(
  { session, panel, round, workspace, progress, timeoutSeconds }: Sitting,
  questions: Question[],
  watch: { onAnswer?(answer: SavedAnswer): void; hasQuorum(): boolean },
): Promise<void> {
  const jobs = questions.map((question) => ({ ...question, schema: answerSchema }));
  await runJobs(jobs, {
    standIns: panel.lanes,
    concurrency: session.config.settings.concurrency,
    workspace,
    progress,
    timeoutSeconds,
    hasQuorum: watch.hasQuorum,
    onOutcome(outcome) {
      const answer = answerOf(outcome, outcome.job as Question, round);
      writeAnswer(session.target.shelf, answer);
      watch.onAnswer?.(answer);
    },
  });
}

function outsideOf(work: Work): (place: Place) => boolean {
  const sent = groupBy(
    work.units.flatMap(({ parts }) => parts),
    ({ path }) => path,
  );
  return ({ file, line, endLine }) =>
    file !== null &&
    !sent.get(file)?.some(({ from, to }) => line === null || (line <= to && (endLine ?? line) >= from));
}

export async function askForReviews(sitting: Sitting, assignments: Assignment[]): Promise<void> {
  const { session, round, work } = sitting;
  const locate = locator(session, (await session.change.diff()).files);
  const outside = outsideOf(work);
  const questions = assignments.map(({ parts, ...assignment }): Question => {
    const ids = parts.map(({ id }) => id);
    const read = async (text: string): Promise<Reading> => {
      const { claims, checks } = await readAnswer(text, { strict: true });
      const offTopic = claims.length === 0 && checks.length > 0 && !checks.some(({ id }) => ids.includes(`ask:${id}`));
      if (offTopic && !text.includes('"findings"')) throw new UnreadableAnswer('it has only checks, and is no review');
      const located = await locate(claims);
      return {
        claims: located.map((claim) => ({
          ...claim,
          uncommitted: session.review.snapshot.uncommitted,
          outsideDelta: round.later && outside(claim) && hunksAt(session.review.snapshot.files, claim).length > 0,
        })),
        checks: await safeChecks(checks),
      };
    };
    return { ...assignment, task: 'review', parts: ids, read };
  });
  const calls = [...round.calls];
  const watcher = watchConsensus(session.review.findings, sitting.progress);
  await ask(sitting, questions, {
    onAnswer({ call, votes }) {
      calls.push(call);
      watcher.hear(votes);
    },
    hasQuorum() {
      const readers = readersByPart(calls);
      return partsOf(work).every(({ id }) => meetsQuorum(readers.get(id) ?? [], round.quorum));
    },
  });
  watcher.flush();
}
