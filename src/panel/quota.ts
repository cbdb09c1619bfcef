import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { SpentQuota } from '../core/checkup.ts';
import type { Failure, Target } from '../core/lane.ts';
import { digest } from '../core/text.ts';
import { userDir, writeAtomically } from '../system/files.ts';
import { canonicalModel } from './models.ts';
import { targetKey } from './targets.ts';

const defaultPeriod: number = 30 * 60_000;
const longestPeriod: number = 32 * 24 * 3_600_000;

// One file a target, so that rounds in different repositories never overwrite each other's news.
const folder = (): string => join(userDir('STATE'), 'quota');
const fileOf = (target: Target): string => join(folder(), `${digest(targetKey(target))}.json`);

/** This memory only saves a call, so a damaged file or a read-only home must not stop a round. */
function ifPossible<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function read(path: string): SpentQuota | undefined {
  return ifPossible(() => {
    const { backend, model, until } = JSON.parse(readFileSync(path, 'utf8'));
    const left = Date.parse(until) - Date.now();
    if (!(left > 0 && left <= longestPeriod)) return undefined;
    return { backend: String(backend), model: String(model), until: new Date(until).toISOString() };
  });
}

export function spentQuota(target: Target): SpentQuota | undefined {
  return read(fileOf(target));
}

export function spentQuotas(): SpentQuota[] {
  return (ifPossible(() => readdirSync(folder())) ?? []).flatMap((name) => read(join(folder(), name)) ?? []);
}

export function failureOf({ until }: SpentQuota): Failure {
  return { kind: 'quota', detail: `until ${until.slice(0, 16).replace('T', ' ')} UTC` };
}

export function rememberQuota(target: Target, { resetsAt, retryAfterSeconds }: Failure): void {
  // Nothing says which account a user's own program draws on.
  if (target.backend === 'command') return;
  const stated = resetsAt === undefined ? (retryAfterSeconds ?? Number.NaN) * 1000 : resetsAt - Date.now();
  const until = new Date(
    Date.now() + Math.min(Number.isNaN(stated) ? defaultPeriod : Math.max(stated, 0), longestPeriod),
  );
  const spent: SpentQuota = {
    backend: target.backend,
    model: canonicalModel(target.model),
    until: until.toISOString(),
  };
  ifPossible(() => writeAtomically(fileOf(target), `${JSON.stringify(spent)}\n`));
}

export function forgetQuota(target: Target): void {
  ifPossible(() => rmSync(fileOf(target), { force: true }));
}
