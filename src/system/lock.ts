import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cleanUpOnExit } from './exit.ts';
import { errorCode } from './files.ts';

// A lock is a folder with one file for each process that wants it. Nobody ever takes over another's file, so the lock
// of a killed process is free at once and there is no race to break it, which a lock by age alone cannot offer.
const heartbeatMs = 5_000;
const silentForMs = 60_000;

function isAlive(folder: string, name: string): boolean {
  try {
    process.kill(Number.parseInt(name, 10), 0);
  } catch (error) {
    if (errorCode(error) !== 'EPERM') return false;
  }
  // The id may since have gone to another program.
  const touched = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return Date.now() - touched < silentForMs;
}

export function isLocked(folder: string): boolean {
  return (
    statSync(folder, { throwIfNoEntry: false }) !== undefined &&
    readdirSync(folder).some((name) => isAlive(folder, name))
  );
}

/** The function that releases the lock, or nothing if another process holds it. */
export function tryLock(folder: string): (() => void) | undefined {
  const own = `${process.pid}-${randomUUID()}`;
  const file = join(folder, own);
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, '');
  const heartbeat = setInterval(() => {
    if (statSync(file, { throwIfNoEntry: false })) return utimesSync(file, new Date(), new Date());
    // Going on would overwrite the work of whoever has the lock now.
    process.stderr.write('cross-review: another run took over while this one was suspended. Run it again.\n');
    process.exit(2);
  }, heartbeatMs).unref();
  const release = cleanUpOnExit(() => {
    clearInterval(heartbeat);
    rmSync(file, { force: true });
  });
  for (const other of readdirSync(folder).filter((name) => name !== own)) {
    if (isAlive(folder, other)) return void release();
    rmSync(join(folder, other), { force: true });
  }
  return release;
}

/** Waits its turn. `onWait` is called once, if there is a wait. */
export async function withLock<T>(folder: string, work: () => T | Promise<T>, onWait?: () => void): Promise<T> {
  for (let attempt = 0; ; attempt += 1) {
    const release = tryLock(folder);
    if (release) {
      try {
        return await work();
      } finally {
        release();
      }
    }
    if (attempt === 0) onWait?.();
    await new Promise((resolve) => setTimeout(resolve, Math.min(250, 5 * 2 ** attempt) * (0.5 + Math.random())));
  }
}
