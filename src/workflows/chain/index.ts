import { loadConfig } from '../../config/load.ts';
import { type ChainResult, type ChainStep, fillPrompt, type StepResult } from '../../core/chain.ts';
import { messageOf } from '../../core/errors.ts';
import type { Progress } from '../../core/events.ts';
import { describeFailure } from '../../panel/failures.ts';
import { canonicalModel } from '../../panel/models.ts';
import { type Job, type Outcome, runJobs } from '../../panel/run.ts';
import { readInput } from '../../system/files.ts';
import { findRepository } from '../../system/repository.ts';
import { parseChain } from './file.ts';
import { checkFolder, type PreparedStep, prepareSteps } from './prepare.ts';

export interface ChainOptions {
  /** `-` is stdin. */
  file: string;
  config: string | undefined;
  timeoutSeconds: number | undefined;
  progress: Progress;
  onStart?(step: ChainStep, number: number, total: number): Promise<void>;
  onResult?(result: StepResult): Promise<void>;
}

const secondsSince = (start: number): number => Math.round(performance.now() - start) / 1000;

async function ask(
  step: PreparedStep,
  previous: string,
  { progress, timeoutSeconds }: ChainOptions,
): Promise<Outcome<string>> {
  const { lane, options, folder } = step;
  checkFolder(folder);
  const prompt = (): string => fillPrompt(step.prompt, previous);
  const job: Job<string> = { lane, task: 'chain', shard: 1, prompt, read: String, options };
  const [outcome] = await runJobs([job], {
    standIns: [],
    concurrency: {},
    workspace: folder,
    progress,
    timeoutSeconds,
  });
  return outcome as Outcome<string>;
}

async function runStep(
  step: PreparedStep,
  number: number,
  previous: string,
  options: ChainOptions,
): Promise<StepResult> {
  const start = performance.now();
  const result = (model: string, output: string, error?: string): StepResult => ({
    step: number,
    name: step.name ?? '',
    backend: step.backend,
    model,
    output,
    error,
    duration_seconds: secondsSince(start),
    exit_code: error === undefined ? 0 : 1,
  });
  return ask(step, previous, options).then(
    (outcome) =>
      outcome.ok ? result(outcome.model, outcome.value) : result(outcome.model, '', describeFailure(outcome.failure)),
    // Whatever goes wrong now, the outputs so far are still reported.
    (error: unknown) => result(canonicalModel(step.lane.model), '', messageOf(error)),
  );
}

/** Runs a pipeline file's steps in order, up to the first that fails. */
export async function runChain(options: ChainOptions): Promise<ChainResult> {
  const name = options.file === '-' ? 'stdin' : options.file;
  const { chain, notes } = parseChain(readInput(options.file), name);
  for (const text of notes) options.progress.emit({ type: 'note', text });
  const { settings } = await loadConfig(await findRepository(), options.config);
  const steps = await prepareSteps(chain, settings.lanes, name);

  const start = performance.now();
  const results: StepResult[] = [];
  for (const [index, step] of steps.entries()) {
    await options.onStart?.(step, index + 1, steps.length);
    const result = await runStep(step, index + 1, results.at(-1)?.output ?? '', options);
    results.push(result);
    await options.onResult?.(result);
    if (result.exit_code !== 0) break;
  }
  const failed = results.find((result) => result.exit_code !== 0);
  return {
    total_steps: steps.length,
    completed_steps: results.length - (failed ? 1 : 0),
    failed_step: failed?.step ?? 0,
    total_duration_seconds: secondsSince(start),
    results,
  };
}
