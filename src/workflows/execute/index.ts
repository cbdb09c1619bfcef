import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { UsageError } from '../../core/errors.ts';
import { loneRound } from '../../core/lone-round.ts';
import { tryLock } from '../../system/lock.ts';
import { note, type Patching, type PatchRequest, review, Stopped, startPatching } from '../fix/patching.ts';
import { type Fixed, fixRounds } from '../fix/rounds.ts';
import { readPlan } from './plan.ts';
import { archive, readStage, runFolder, type StageResult, writeStage } from './stage-files.ts';
import { develop, gather, type Planned, refuseUndone, test } from './stages.ts';
import { summarise } from './summary.ts';

export interface Executed extends Fixed {
  /** Where the stage files are now. */
  folder: string;
  /** Absent if the run stopped before the review. */
  summary?: string;
}

const stageFiles = ['01-plan.md', '02-dev-report.md', '03-qa-report.md', '04-review.md'] as const;

async function confirmPlan(patching: Patching, plan: string): Promise<StageResult<Planned>> {
  const gathered = await gather(patching, plan);
  if (patching.yes) return gathered;
  const { plan: masked, named } = gathered.input;
  await patching.show(`${masked}\n\nFiles that it names: ${named.join(', ') || 'none'}`);
  if (await patching.progress.confirm('Carry out this plan?')) return gathered;
  throw new UsageError('The plan was not confirmed, so nothing was done. Confirm it at a terminal, or add --yes.');
}

async function runStages(opened: Patching, plan: string, folder: string): Promise<Executed> {
  const stage = async <Input extends object>(
    name: string,
    title: string,
    run: () => Promise<StageResult<Input>>,
  ): Promise<Input> => {
    const file = join(folder, name);
    if (existsSync(file)) note(opened, `${name} exists, so that stage is done.`);
    else {
      const result = await run();
      writeStage(file, title, result);
      note(opened, `${name}: ${result.summary}`);
    }
    return readStage<Input>(file);
  };
  const present = stageFiles.map((name) => existsSync(join(folder, name)));
  const gap = present.indexOf(false);
  if (gap >= 0 && present.includes(true, gap)) {
    throw new UsageError(`${folder} has later stages but no ${stageFiles[gap]}. Delete the later files too.`);
  }

  const planned = await stage(stageFiles[0], 'Plan', () => confirmPlan(opened, plan));
  const patching = { ...opened, plan: planned.plan, policy: { ...opened.policy, named: new Set(planned.named) } };
  const developed = await stage(stageFiles[1], 'Development', () => develop(patching, planned));
  const applied = await stage(stageFiles[2], 'Checks', () => test(patching, developed));
  await refuseUndone(patching, applied);

  // A review of unchanged code calls no model, so this stage is never taken on trust from its file.
  const fixed = await fixRounds(patching, await review(patching), ({ blocking }) => blocking);
  const { verdict, round } = fixed.report;
  const summary = await summarise(patching, applied.before, fixed.report);
  if (verdict === 'blocked' || verdict === 'inconclusive') return { ...fixed, folder, summary };
  const result = { summary: `The review is ${verdict} in round ${round}.`, detail: summary, input: { verdict } };
  writeStage(join(folder, stageFiles[3]), 'Review', result);
  return { ...fixed, folder: archive(folder), summary };
}

/** The branch's last report will not do: it may be clear, and is not about this plan. */
function unreviewed({ settings }: Patching, { message }: Stopped): Fixed {
  const description = 'a plan that stopped before its review';
  const round = loneRound([], { description, quorum: { lanes: 1, panelModels: 1 }, gate: settings.gate, notes: [] });
  const report = { ...round, next: 'Run the same command to resume.' };
  return { report, files: async () => [], stops: [message] };
}

/** Carries out a plan file or a task. Each stage that has passed leaves a file, and is not run again. */
export async function runExecute(request: PatchRequest, argument: string): Promise<Executed> {
  const plan = readPlan(argument);
  const patching = await startPatching(request);
  const folder = runFolder(patching.repository, plan);
  const release = tryLock(join(dirname(folder), 'locks', basename(folder)));
  if (!release) throw new UsageError('This plan is being carried out by another process. Wait for it to end.');
  note(patching, `Stage files: ${folder}`);
  try {
    return await runStages(patching, plan, folder);
  } catch (error) {
    if (!(error instanceof Stopped)) throw error;
    return { ...unreviewed(patching, error), folder };
  } finally {
    release();
  }
}
