export const backendNames = ['claude', 'codex', 'pi', 'gemini', 'opencode', 'api', 'command'] as const;
export type BackendName = (typeof backendNames)[number];

/** A model and the way to reach it. */
export interface Target {
  backend: BackendName;
  model: string;
  /** Who made the model. Known models have it in the model table. */
  vendor?: string;
  /** For `pi`, `opencode` and `api`: who serves it, such as `deepseek` or `openrouter`. */
  provider?: string;
  effort?: string;
  contextTokens?: number;
  command?: string[];
  baseUrl?: string;
  /** The name of the variable that holds the key for `api`. */
  apiKeyEnv?: string;
  /** Names of further variables to pass on to the program. */
  env?: string[];
}

export interface Lane extends Target {
  id: string;
  fallback?: Target[];
}

export type FailureKind =
  | 'not-installed'
  | 'not-logged-in'
  | 'quota'
  | 'overloaded'
  | 'rate-limit'
  | 'unknown-model'
  | 'too-long'
  | 'cut-stream'
  | 'unreadable'
  | 'timeout'
  | 'error';

export interface Failure {
  kind: FailureKind;
  /** One short line in the program's or the server's own words. */
  detail: string;
  retryAfterSeconds?: number;
  /** When a spent quota returns, in epoch milliseconds. */
  resetsAt?: number;
}

export interface Usage {
  tokens: number | null;
  costUsd: number | null;
}
