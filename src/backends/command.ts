import { existsSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { findProgram } from '../system/find-program.ts';
import { runProgram } from '../system/process.ts';
import { withScratch } from '../system/scratch.ts';
import type { Backend, Call, Reply } from './backend.ts';
import { inheritedEnvironment } from './environment.ts';
import { answered, classifyExit, failed } from './failure.ts';
import { guarded, needsAPerson, unfinished } from './run.ts';

async function ask({ target, task, prompt, signal, sandbox = 'read-only' }: Call, cwd: string): Promise<Reply> {
  const [program = '', ...args] = target.command ?? [];
  // The user's own files have absolute paths by now, so a relative one would run the code under review.
  const isTheirs = (word: string): boolean =>
    !isAbsolute(word) && /^[\w.][\w./-]{0,200}\.\w+$/.test(word) && existsSync(join(cwd, word));
  const theirs = task === 'chain' ? undefined : target.command?.find(isTheirs);
  if (theirs)
    return failed({ kind: 'error', detail: `${theirs} exists only in the change. Give the path of your own copy` });
  const env = {
    ...inheritedEnvironment(target),
    PWD: cwd,
    CROSS_REVIEW_TASK: task,
    CROSS_REVIEW_MODEL: target.model,
    CROSS_REVIEW_SANDBOX: sandbox,
  };
  const result = await runProgram(program, args, { cwd, env, input: prompt, signal });
  const problem = unfinished(program, result) ?? (result.exitCode === 0 ? undefined : classifyExit(result));
  return problem ? failed(problem) : answered(result.stdout, target.model);
}

/** The user's own program: the prompt on stdin, the answer on stdout. */
export const command: Backend = {
  readsFiles: true,
  recipient: (target) => `your program ${basename(target.command?.[0] ?? '')}`,
  async inspect(target) {
    const program = target.command?.[0] ?? '';
    if (findProgram(program)) return { installed: true, version: null, loggedIn: true };
    const problem = { text: `${program} is not a program here`, remedy: `install it, or correct the lane's "command"` };
    return { installed: false, version: null, loggedIn: false, problem };
  },
  unsupported(options) {
    if (options.resume) return 'a command lane has no sessions to resume';
    return options.maxTurns ? 'a command lane has no turn limit' : needsAPerson(options);
  },
  call: guarded((call) => (call.workspace ? ask(call, call.workspace) : withScratch((dir) => ask(call, dir)))),
};
