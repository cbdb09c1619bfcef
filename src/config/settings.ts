import type { BackendName, Lane, Target } from '../core/lane.ts';

/** Every config layer merged, with defaults filled in. */
export interface Settings {
  /** Absent means the default panel. */
  lanes?: Lane[];
  quorum?: number;
  gate: 'must-fix' | 'consensus';
  crossCheck: boolean;
  focus: string;
  ignore: string[];
  /** Absent means the default branch. */
  protected?: string[];
  concurrency: Partial<Record<BackendName, number>>;
  language: string;
  /** The model that wrote the change. */
  author?: string;
  /** Shell commands that a patch must pass. */
  checks: string[];
  writers: { frontend?: Target; backend?: Target; lead?: Target };
}

export const defaultSettings: Settings = {
  gate: 'must-fix',
  crossCheck: true,
  focus: '',
  ignore: [],
  concurrency: {},
  language: 'en',
  checks: [],
  writers: {},
};
