import type { Failure, Target, Usage } from '../core/lane.ts';

/** Settings that only `chain` and `execute` use. A review leaves them all out. */
export interface CallOptions {
  /** Read-only unless given. With `workspace` or `full` the program starts in the workspace and may write. */
  sandbox?: 'read-only' | 'workspace' | 'full';
  approval?: 'auto' | 'none' | 'always';
  maxTurns?: number;
  /** A session id to continue. */
  resume?: string;
}

export interface Call extends CallOptions {
  target: Target;
  /** `review`, `check`, or the workflow's name. */
  task: string;
  prompt: string;
  /** The answer's JSON Schema in strict form, for backends that can enforce one. Without it the answer is free text. */
  schema?: object;
  /** The folder that the model may read, or null for none. The backend tells the model where it is. */
  workspace: string | null;
  signal: AbortSignal;
}

/** `model` is the one that really answered, where the backend reports it. */
export type Reply = ({ ok: true; text: string; model: string } | { ok: false; failure: Failure }) & Usage;

/** What can be learned without spending anything. */
export interface Readiness {
  installed: boolean;
  version: string | null;
  loggedIn: boolean;
  /** What is wrong, and the command that mends it. */
  problem?: { text: string; remedy: string };
}

export interface Backend {
  /** False when the model sees nothing but its prompt. */
  readsFiles: boolean;
  /** Who receives the code, such as "Anthropic" or a server's host. */
  recipient(target: Target): string;
  inspect(target: Target): Promise<Readiness>;
  /** Why these options cannot be honoured, if they cannot. */
  unsupported(options: CallOptions): string | undefined;
  /** Never rejects: every way to go wrong is a failure. An aborted call is a `timeout`. */
  call(call: Call): Promise<Reply>;
}
