import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { commitOf, isAncestor } from '../change/revisions.ts';
import { gitSource } from '../change/source.ts';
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
import { runRound } from './round/index.ts';
import type { Result } from './session/index.ts';
import { exportReview } from './transfer.ts';

export interface ActionResult {
  report: Report;
  /** Set in a job that runs one lane of a matrix. */
  lane?: string;
  /** Writes the files, the outputs and the job summary, and posts. */
  publish(): Promise<void>;
}

/** A command lane starts in a copy of the change, and takes its own files from the checkout. Neither may supply its code. */
async function checkCommands({ config }: Step, { selection }: PullRequest): Promise<void> {
  const repository = await openRepository();
  const base = await commitOf(repository, selection.base);
  const { lanes = [] } = (await loadConfig(repository, config, base)).settings;
  const words = lanes.flatMap(targetsOf).flatMap(({ command }) => command ?? []);
  if (words.length === 0) return;
  if (repository.head !== null && !(await isAncestor(repository, repository.head, base))) {
    throw new UsageError(
      "A command lane could run the pull request's code from this checkout. Check out github.event.pull_request.base.sha.",
    );
  }
  const paths = new Set(await gitSource(repository.git).paths(selection.rev));
  const supplied = words.find((word) => paths.has(posix.normalize(word)));
  if (supplied) {
    throw new UsageError(
      `A command lane names ${supplied}, which would be the pull request's copy. Give an absolute path.`,
    );
  }
}

async function review(step: Step, pull: PullRequest, progress: Progress): Promise<Result> {
  const { config, lane, number, folder } = step;
  await checkCommands(step, pull);
  if (step.decisions) await pull.importDecisions(config);
  const request = { ...pull.selection, config, pr: number };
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
