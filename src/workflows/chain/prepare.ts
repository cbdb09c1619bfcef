import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { CallOptions } from '../../backends/backend.ts';
import { loadBackend } from '../../backends/index.ts';
import { mayWrite } from '../../backends/run.ts';
import type { Chain, ChainStep } from '../../core/chain.ts';
import { UsageError } from '../../core/errors.ts';
import type { Lane, Target } from '../../core/lane.ts';
import { createProbe, type Probe } from '../../panel/access.ts';
import { targetsOf } from '../../panel/targets.ts';
import { laneOf } from './lane.ts';

export interface PreparedStep extends ChainStep {
  lane: Lane;
  options: CallOptions;
  folder: string;
}

function optionsOf({ sandbox_mode = 'default', approval_mode = 'default', max_turns }: ChainStep): CallOptions {
  return {
    sandbox: sandbox_mode === 'default' ? 'read-only' : sandbox_mode,
    approval: approval_mode === 'default' ? undefined : approval_mode,
    maxTurns: max_turns || undefined,
  };
}

export function checkFolder(folder: string): void {
  try {
    if (statSync(folder).isDirectory()) return;
  } catch {
    // However it fails, there is no folder to work in.
  }
  throw new UsageError(`${folder} is not a folder. Create it, or correct "workdir".`);
}

/** Why this model cannot run the step as it is written. */
async function refusalOf(step: PreparedStep, target: Target): Promise<string | undefined> {
  const backend = await loadBackend(target.backend);
  const refusal = backend.unsupported(step.options);
  if (refusal) {
    const keys = (['sandbox_mode', 'approval_mode', 'max_turns'] as const).filter((key) => step[key]);
    return `${refusal}. Change "${keys.join('" or "')}"`;
  }
  return step.workdir && !backend.readsFiles ? `${step.backend} reads no files. Remove "workdir"` : undefined;
}

/** The step's lane, with only the fallbacks that can honour its settings. */
async function usableLane(step: PreparedStep, probe: Probe): Promise<Lane> {
  const [refusal, ...others] = await Promise.all(targetsOf(step.lane).map((target) => refusalOf(step, target)));
  if (refusal) throw new UsageError(`${refusal}, or use another backend.`);
  const lane = { ...step.lane, fallback: step.lane.fallback?.filter((_, n) => !others[n]) };
  const states = await Promise.all(targetsOf(lane).map(probe));
  const problem = states[0]?.problem;
  if (problem && !states.some(({ installed }) => installed)) {
    throw new UsageError(`${problem.text}. To mend that: ${problem.remedy}`);
  }
  return lane;
}

/** Finds everything that can be known to be wrong before a step is paid for. */
export async function prepareSteps(chain: Chain, lanes: Lane[] | undefined, name: string): Promise<PreparedStep[]> {
  const probe = createProbe();
  const prepared: PreparedStep[] = [];
  for (const [index, written] of chain.steps.entries()) {
    try {
      const carried = chain.pass_working_dir ? prepared.at(-1)?.folder : undefined;
      const folder = resolve(written.workdir ?? carried ?? '.');
      const step = { ...written, lane: await laneOf(written, lanes, probe), options: optionsOf(written), folder };
      step.lane = await usableLane(step, probe);
      // A step that writes may create a later one's folder.
      if (!prepared.some(({ options }) => mayWrite(options))) checkFolder(folder);
      prepared.push(step);
    } catch (error) {
      throw error instanceof UsageError ? new UsageError(`${name}: step ${index + 1}: ${error.message}`) : error;
    }
  }
  return prepared;
}
