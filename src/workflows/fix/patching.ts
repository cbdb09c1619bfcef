import { resolve } from 'node:path';
import { snapshotTree } from '../../change/snapshot.ts';
import type { Settings } from '../../config/settings.ts';
import type { Progress } from '../../core/events.ts';
import { ownOutputs } from '../../ledger/outputs.ts';
import { targetsOf } from '../../panel/targets.ts';
import type { Policy } from '../../patches/guards.ts';
import type { Repository } from '../../system/repository.ts';
import { type RoundRequest, runRound } from '../round/index.ts';
import { openSession, type Result } from '../session/index.ts';
import { findTarget, loadReview } from '../session/target.ts';

export interface PatchRequest extends Pick<RoundRequest, 'config' | 'base' | 'timeout' | 'output'> {
  /** Stands in for every confirmation. */
  yes: boolean;
  /** The most rounds of fixes. */
  rounds: number;
  progress: Progress;
  /** Puts text of several lines, such as a patch, before the user. */
  show(text: string): Promise<void>;
}

/** What every step of `fix` or `execute` shares. */
export interface Patching extends PatchRequest {
  repository: Repository;
  settings: Settings;
  policy: Policy;
  round: RoundRequest;
  /** What the change is meant to do, which a fix must not undo. */
  plan?: string;
}

/** The work cannot go on. The message says why, and what was kept. */
export class Stopped extends Error {}

/** What a check runs as `./check` or `sh check.sh`. A patch to one would pass it by changing it. */
const shellScripts = /(?<=(^|[;&|]) ?)[\w.-]*\/[\w./-]+|(?<=\b(ba)?sh )[\w.][\w./-]*/g;

export async function startPatching(request: PatchRequest): Promise<Patching> {
  const { config, timeout, output } = request;
  const { repository, shelf } = await findTarget({ base: request.base }, false);
  // The review goes on with the base and the focus of its last round.
  const base = request.base ?? loadReview(shelf)?.snapshot?.givenBase;
  const round = { config, timeout, output, base, verb: 'status' as const };
  const { settings } = (await openSession(await findTarget(round, false), round)).config;
  const { root } = repository as Repository;
  const targets = [...(settings.lanes ?? []).flatMap(targetsOf), ...Object.values(settings.writers)];
  const programs = targets.flatMap(({ command = [] }) => command.filter((word) => word.startsWith('/')));
  const scripts = settings.checks.flatMap((check) => check.match(shellScripts) ?? []);
  const ownFiles = [...(config ? [resolve(config)] : []), ...programs, ...scripts.map((path) => resolve(root, path))];
  const policy = { ownFiles, named: new Set<string>() };
  return { ...request, repository: repository as Repository, settings, policy, round };
}

/** As a review sees it. */
export function workTree({ repository }: Patching): Promise<string> {
  return snapshotTree(repository, 'work tree', ownOutputs(repository));
}

export function review({ round, progress }: Patching): Promise<Result> {
  return runRound(round, progress);
}

export function note({ progress }: Patching, text: string): void {
  progress.emit({ type: 'note', text });
}
