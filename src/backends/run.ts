import { messageOf } from '../core/errors.ts';
import type { Failure, Target } from '../core/lane.ts';
import type { ProgramResult } from '../system/process.ts';
import type { Call, CallOptions, Reply } from './backend.ts';
import { failed, failure, stopped } from './failure.ts';

/** Why a program's output is not worth reading, if it is not. */
export function unfinished(program: string, { startError, overflowed }: ProgramResult): Failure | undefined {
  if (startError)
    return failure(startError === 'ENOENT' ? 'not-installed' : 'error', `cannot start ${program}: ${startError}`);
  return overflowed ? failure('unreadable', `${program} printed without end`) : undefined;
}

/** Keeps the promise of `Backend.call`: it never rejects, and an aborted call is a timeout. */
export function guarded(ask: (call: Call) => Promise<Reply>): (call: Call) => Promise<Reply> {
  return async (call) => {
    const reply = await ask(call).catch((error: unknown) => failed(failure('error', messageOf(error))));
    // A program that is told to stop may still exit 0, with half an answer.
    return call.signal.aborted ? failed(stopped, { tokens: reply.tokens, costUsd: reply.costUsd }) : reply;
  };
}

export function mayWrite({ sandbox }: CallOptions): boolean {
  return sandbox === 'workspace' || sandbox === 'full';
}

/** Nobody is there to be asked, so the sandbox alone decides. That honours every approval mode but one. */
export function needsAPerson(options: CallOptions): string | undefined {
  if (options.approval !== 'always' || !mayWrite(options)) return undefined;
  return 'nobody can approve each change in an unattended run';
}

/** A lane whose settings cannot be read sends nothing to anyone. Its call and `inspect` say why. */
export function orNobody(recipient: (target: Target) => string): (target: Target) => string {
  return (target) => {
    try {
      return recipient(target);
    } catch {
      return 'no provider';
    }
  };
}
