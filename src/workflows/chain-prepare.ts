import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { CallOptions } from '../backends/backend.ts';
import { loadBackend } from '../backends/index.ts';
import { mayWrite } from '../backends/run.ts';
import type { Chain, ChainStep } from '../core/chain.ts';
import { UsageError } from '../core/errors.ts';
import type { Lane } from '../core/lane.ts';
import { createProbe, type Probe } from '../panel/access.ts';
import { targetsOf } from '../panel/targets.ts';
import { laneOf } from './chain-lane.ts';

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

async function checkBackend(step: PreparedStep, probe: Probe): Promise<void> {
  const backend = await loadBackend(step.lane.backend);
  const refusal = backend.unsupported(step.options);
  if (refusal) {
    const keys = (['sandbox_mode', 'approval_mode', 'max_turns'] as const).filter((key) => step[key]);
    throw new UsageError(`${refusal}. Change "${keys.join('" or "')}", or use another backend.`);
  }
  if (step.workdir && !backend.readsFiles) {
    throw new UsageError(`${step.backend} reads no files. Remove "workdir", or use another backend.`);
  }
  const states = await Promise.all(targetsOf(step.lane).map(probe));
  const problem = states[0]?.problem;
  if (problem && !states.some(({ installed }) => installed)) {
    throw new UsageError(`${problem.text}. To mend that: ${problem.remedy}`);
  }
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
      await checkBackend(step, probe);
      // A step that writes may create a later one's folder.
      if (!prepared.some(({ options }) => mayWrite(options))) checkFolder(folder);
      prepared.push(step);
    } catch (error) {
      throw error instanceof UsageError ? new UsageError(`${name}: step ${index + 1}: ${error.message}`) : error;
    }
  }
  return prepared;
}
