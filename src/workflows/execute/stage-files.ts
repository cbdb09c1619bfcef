import { mkdirSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { tryJson } from '../../answers/blocks.ts';
import { UsageError } from '../../core/errors.ts';
import { digest } from '../../core/text.ts';
import { readInput, writeAtomically } from '../../system/files.ts';
import type { Repository } from '../../system/repository.ts';

const inputHeading = '## Input for the next stage';

export interface StageResult<Input> {
  summary: string;
  detail: string;
  /** All that the next stage learns from this one. */
  input: Input;
}

/** The same plan on the same branch of the same work tree is the same run. */
export function runFolder({ stateDir, gitDir, branch }: Repository, plan: string): string {
  return join(stateDir, 'execute', digest(gitDir, branch ?? '', plan).slice(0, 8));
}

/** What the stage's file hands over. */
export function readStage<Input>(file: string): Input {
  const text = readInput(file);
  const [, json = ''] = text.slice(text.lastIndexOf(`\n${inputHeading}`)).split(/^```.*/m);
  const { seal, ...input } = (tryJson(json) ?? {}) as { seal?: string };
  if (seal === digest(JSON.stringify(input))) return input as Input;
  throw new UsageError(`The last section of ${file} was edited or damaged. Delete the file to run that stage again.`);
}

export function writeStage(file: string, title: string, { summary, detail, input }: StageResult<object>): void {
  const json = JSON.stringify({ ...input, seal: digest(JSON.stringify(input)) }, null, 2);
  const parts = [`# ${title}`, '## TL;DR', summary, '## Detail', detail, inputHeading, `\`\`\`json\n${json}\n\`\`\``];
  writeAtomically(file, `${parts.join('\n\n')}\n`, { mode: 0o600 });
}

/** Gives the new place. */
export function archive(folder: string): string {
  const time = new Date().toISOString().replace(/[-:.]/g, '');
  const place = join(dirname(folder), 'archive', `${time}-${basename(folder)}`);
  mkdirSync(dirname(place), { recursive: true });
  renameSync(folder, place);
  return place;
}
