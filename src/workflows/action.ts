import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { commitOf, isAncestor } from '../change/revisions.ts';
import { loadConfig } from '../config/load.ts';
import { UsageError } from '../core/errors.ts';
import type { Progress } from '../core/events.ts';
import type { Report } from '../core/report.ts';
import { reportWithin } from '../github/bodies.ts';
import { addJobSummary, longestJobSummary, readStep, type Step, setOutputs } from '../github/runner.ts';
import { targetsOf } from '../panel/targets.ts';
import { renderReport } from '../report/index.ts';
import { writeAtomically } from '../system/files.ts';
import { openRepository } from '../system/repository.ts';
import { aggregateFiles } from './aggregate.ts';
import { openPullRequest, type PullRequest } from './pull-request.ts';
import { runRound } from './round.ts';
import type { Result } from './session.ts';
import { exportReview } from './transfer.ts';

export interface ActionResult {
  report: Report;
  /** Set in a job that runs one lane of a matrix. */
  lane?: string;
  /** Writes the files, the outputs and the job summary, and posts. */
  publish(): Promise<void>;
}

/** A command lane's relative paths point into the checkout, which must then hold nothing but the base's code. */
async function checkCheckout({ config }: Step, { selection }: PullRequest): Promise<void> {
  const repository = await openRepository();
  const base = await commitOf(repository, selection.base);
  const { lanes = [] } = (await loadConfig(repository, config, base)).settings;
  if (!lanes.flatMap(targetsOf).some(({ command }) => command)) return;
  if (repository.head === null || (await isAncestor(repository, repository.head, base))) return;
  throw new UsageError(
    "A command lane could run the pull request's code from this checkout. Check out github.event.pull_request.base.sha.",
  );
}

async function review(step: Step, pull: PullRequest, progress: Progress): Promise<Result> {
  const { config, lane, number, folder } = step;
  await checkCheckout(step, pull);
  if (step.decisions) await pull.importDecisions(config);
  const request = { ...pull.selection, config, command: `cross-review --pr ${number}` };
  const result = await runRound({ ...request, lanes: lane ? [lane] : undefined }, progress);
  if (!lane) await exportReview(request, join(folder, 'findings.json'));
  return result;
}

async function joinLanes(folder: string, { head, config }: Step): Promise<Result> {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  const files = names.filter((name) => name.endsWith('.json')).map((name) => join(folder, name));
  if (files.length === 0) throw new UsageError(`${folder} holds no lane's report. See why the lane jobs failed.`);
  const report = await aggregateFiles(files.sort(), config);
  if (report.verdict !== 'inconclusive' && report.subject.head !== head) {
    throw new UsageError(`The reports in ${folder} are not of ${head.slice(0, 7)}. Re-run all jobs.`);
  }
  return { report, files: async () => [] };
}

/** One job: a whole round, one lane of it, or the joining of the lanes' reports. */
export async function runAction(progress: Progress, say: (text: string) => void): Promise<ActionResult> {
  const step = readStep();
  const { lane, reports, folder } = step;
  // An old run that is started again may not put the verdict of a newer commit on its own.
  const pull = await openPullRequest(step.number, step.head, say);
  const { report, files } = await (reports ? joinLanes(reports, step) : review(step, pull, progress));
  const publish = async (): Promise<void> => {
    for (const format of lane ? (['json'] as const) : (['json', 'sarif', 'html'] as const)) {
      const text = await renderReport(format, report, { width: 80, color: false, files: await files() });
      writeAtomically(join(folder, `${lane ? encodeURIComponent(lane) : 'report'}.${format}`), text);
    }
    if (lane) return setOutputs({ folder });
    setOutputs({ folder, verdict: report.verdict, sarif: join(folder, 'report.sarif') });
    addJobSummary(reportWithin(report, longestJobSummary));
    if (step.comment) await pull.comment(report);
  };
  return { report, lane, publish };
}
