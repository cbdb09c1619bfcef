import { spawn } from 'node:child_process';
import { appendFileSync, closeSync, openSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { execa } from 'execa';
import { messageOf } from '../core/errors.ts';
import { cleanUpOnExit } from './exit.ts';

export type Environment = Record<string, string | undefined>;

export interface RunOptions {
  cwd: string;
  /** The whole environment: nothing is inherited. */
  env: Environment;
  input?: string;
  signal?: AbortSignal;
  /** Sees each line of stdout and stderr as it arrives, and returns true to stop the program. */
  stopOn?: (line: string) => boolean;
}

export interface ProgramResult {
  /** Null when the program was killed or did not start. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
  /** The signal that killed it. */
  signal?: string;
  /** Why it did not start, such as `ENOENT`. */
  startError?: string;
  /** It was stopped for printing more than `maxOutput` characters. */
  overflowed?: boolean;
}

export const maxOutput = 64 * 1024 * 1024;
const graceMs = 1000;

function signalGroup(pid: number | undefined, signal: NodeJS.Signals): void {
  try {
    if (pid) process.kill(-pid, signal);
  } catch {
    // The group is gone already: ESRCH, or EPERM on macOS.
  }
}

/** Runs a program in a process group of its own, and leaves nothing of that group behind. Never rejects. */
export async function runProgram(program: string, args: string[], options: RunOptions): Promise<ProgramResult> {
  const { cwd, env, input, signal, stopOn } = options;
  const output = { stdout: '', stderr: '', overflowed: false };
  if (signal?.aborted) return { exitCode: null, ...output };

  let pid: number | undefined;
  const killGroup = cleanUpOnExit(() => signalGroup(pid, 'SIGKILL'));
  let lastResort: NodeJS.Timeout | undefined;
  const streams: Readable[] = [];
  const stop = (): void => {
    signalGroup(pid, 'SIGTERM');
    lastResort ??= setTimeout(() => {
      signalGroup(pid, 'SIGKILL');
      // A descendant that left the group may still hold the pipes. One more turn reads what is in them.
      for (const stream of streams) setImmediate(() => stream.destroy());
    }, graceMs);
  };

  try {
    const stdin = input === undefined ? { stdin: 'ignore' as const } : { input };
    const child = execa(program, args, {
      cwd,
      env,
      extendEnv: false,
      detached: true,
      reject: false,
      buffer: false,
      ...stdin,
    });
    pid = child.pid;
    for (const name of ['stdout', 'stderr'] as const) {
      streams.push(child[name]);
      child[name].setEncoding('utf8').on('data', (text: string) => {
        output.overflowed ||= output[name].length + text.length > maxOutput;
        if (output.overflowed) stop();
        else output[name] += text;
      });
      if (stopOn) createInterface({ input: child[name] }).on('line', (line) => stopOn(line) && stop());
    }
    child.once('exit', stop);
    signal?.addEventListener('abort', stop);
    const result = await child;
    const startError = pid ? undefined : (result.code ?? result.shortMessage);
    return { exitCode: result.exitCode ?? null, signal: result.signal, startError, ...output };
  } catch (error) {
    // execa throws for arguments that no program can take, such as one with a NUL.
    return { exitCode: null, startError: messageOf(error), ...output };
  } finally {
    signal?.removeEventListener('abort', stop);
    clearTimeout(lastResort);
    killGroup();
  }
}

/** Starts a program that outlives this process, with its output in `logFile`. Gives its id, if it started. */
export function startDetached(
  program: string,
  args: string[],
  { cwd, env, logFile }: { cwd: string; env: Environment; logFile: string },
): number | undefined {
  const log = openSync(logFile, 'w', 0o600);
  // execa would pipe a log file through this process, so this one is a plain spawn.
  const child = spawn(program, args, { cwd, env, detached: true, stdio: ['ignore', log, log] });
  closeSync(log);
  child.on('error', (error) => appendFileSync(logFile, `${error.message}\n`)).unref();
  return child.pid;
}
