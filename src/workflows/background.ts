import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../core/errors.ts';
import type { Shelf } from '../ledger/store.ts';
import { readIfPresent } from '../system/files.ts';
import { neutralEnv } from '../system/git.ts';
import { isLocked } from '../system/lock.ts';
import { selfCommand } from '../system/package.ts';
import type { Repository } from '../system/repository.ts';
import { commandFor } from './session/command-line.ts';
import { findTarget, type Request, type Target } from './session/target.ts';

/** Set in the child, to the marker that stands for it until it has the run lock. */
const markerVariable = 'CROSS_REVIEW_STARTING';
const startingLock = ({ folder }: Shelf): string => join(folder, 'starting.lock');
const logOf = ({ folder }: Shelf): string => join(folder, 'background.log');
/** In the state folder, since a branch may have no review yet. The post-commit hook writes its ref, then its stderr. */
const commitHookLog = ({ folder }: Shelf): string => join(folder, '..', '..', 'post-commit.log');

/** Starts this same command in a process of its own. Gives its log, and the command that reports on it. */
export async function startInBackground(request: Request, args: string[]): Promise<{ log: string; status: string }> {
  const target = request.diff === undefined ? await findTarget(request, true) : undefined;
  if (!target?.scope || target.scope.partial) {
    throw new UsageError(
      'status follows a branch, so a partial review cannot run in the background. Leave out --background.',
    );
  }
  const { startDetached } = await import('../system/process.ts');
  const [node, script] = selfCommand;
  const starting = startingLock(target.shelf);
  mkdirSync(starting, { recursive: true });
  const options = {
    cwd: request.cwd ?? process.cwd(),
    env: { ...neutralEnv, [markerVariable]: starting },
    logFile: logOf(target.shelf),
  };
  const pid = startDetached(node, [script, ...args], options);
  if (!pid) throw new UsageError(`The background round did not start. See ${options.logFile}.`);
  writeFileSync(join(starting, `${pid}`), '');
  return { log: options.logFile, status: commandFor('status', request, target) };
}

/** True in the process that `startInBackground` started. */
export function takeOverInBackground(): boolean {
  const starting = process.env[markerVariable];
  if (!starting) return false;
  // Lanes and checks may start this tool too.
  delete process.env[markerVariable];
  delete neutralEnv[markerVariable];
  process.on('exit', () => rmSync(join(starting, `${process.pid}`), { force: true }));
  return true;
}

/** The locks that rounds after commits queue on. */
export function queueOf({ folder }: Shelf): Record<'door' | 'waiting' | 'turn', string> {
  return { door: join(folder, 'door.lock'), waiting: join(folder, 'waiting.lock'), turn: join(folder, 'turn.lock') };
}

/** Held by the post-commit hook from before the commit returns until its round has started. */
export function commitHookLock({ stateDir }: Repository): string {
  return join(stateDir, 'post-commit.lock');
}

export function isRunning(shelf: Shelf): boolean {
  const { waiting, turn } = queueOf(shelf);
  return [startingLock(shelf), waiting, turn, shelf.runLock].some(isLocked);
}

const errorIn = (log: string): string | undefined => /^cross-review: (.*)\n/m.exec(readIfPresent(log) ?? '')?.[1];

/** The commit hook's log is the clone's, and counts only for the branch that it names. */
function logsOf({ shelf, scope }: Target): string[] {
  const isOwn =
    scope?.partial === false && readIfPresent(commitHookLog(shelf))?.startsWith(`refs/heads/${scope.branch}\n`);
  return isOwn ? [commitHookLog(shelf), logOf(shelf)] : [logOf(shelf)];
}

/** The error that ended the last background round, or kept it from starting, if one did. */
export function backgroundError(target: Target): string | undefined {
  return logsOf(target).map(errorIn).find(Boolean);
}

/** For when a later round has got through. */
export function forgetBackgroundError(target: Target): void {
  for (const log of logsOf(target).filter(errorIn)) rmSync(log, { force: true });
}
