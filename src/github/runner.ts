// What a GitHub Actions runner gives a step, and takes from it.
import { appendFileSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../core/errors.ts';
import { readInput } from '../system/files.ts';
import { parseJson } from '../system/schema.ts';

export interface Step {
  number: number;
  /** The commit that this run's check belongs to. */
  head: string;
  /** A file that holds the `config` input. */
  config?: string;
  comment: boolean;
  decisions: boolean;
  lane?: string;
  reports?: string;
  /** An empty folder outside the checkout. */
  folder: string;
}

function variable(name: string): string {
  const value = process.env[name];
  if (value) return value;
  throw new UsageError(`${name} is not set. This command is for action.yml; elsewhere use cross-review gate --pr N.`);
}

const input = (name: string): string | undefined => process.env[`INPUT_${name.toUpperCase()}`]?.trim() || undefined;

function flag(name: string): boolean {
  const value = input(name)?.toLowerCase() ?? 'false';
  if (value === 'true' || value === 'false') return value === 'true';
  throw new UsageError(`The input "${name}" takes true or false, not "${value}".`);
}

export function readStep(): Step {
  const path = variable('GITHUB_EVENT_PATH');
  const event = parseJson(readInput(path), path, 'Run the job again.');
  const { pull_request: pull } = event as { pull_request?: { number: number; head: { sha: string } } };
  if (!pull)
    throw new UsageError('This event has no pull request. Run the action on pull_request or pull_request_target.');
  const [lane, reports, settings] = ['lane', 'reports', 'config'].map(input);
  if (lane && reports) throw new UsageError('"lane" and "reports" belong to different jobs. Give only one.');
  const temp = (): string => mkdtempSync(join(variable('RUNNER_TEMP'), 'cross-review-'));
  // Apart from the reports, which are uploaded.
  const config = settings && join(temp(), 'config-input.json');
  if (config) writeFileSync(config, settings);
  const flags = { comment: flag('comment'), decisions: flag('decisions') };
  return { number: pull.number, head: pull.head.sha, config, ...flags, lane, reports, folder: temp() };
}

/** Values are one line each, and never text from a pull request or a model. */
export function setOutputs(outputs: Record<string, string>): void {
  const lines = Object.entries(outputs).map(([name, value]) => `${name}=${value}\n`);
  appendFileSync(variable('GITHUB_OUTPUT'), lines.join(''));
}

/** In characters. The limit is 1 MiB, and a character takes at most three bytes. */
export const longestJobSummary = 340_000;

export function addJobSummary(markdown: string): void {
  appendFileSync(variable('GITHUB_STEP_SUMMARY'), markdown);
}
