// The field names are those of `clinvk chain`, whose files and JSON output this shares.

export interface ChainStep {
  backend: string;
  prompt: string;
  name?: string;
  model?: string;
  workdir?: string;
  max_turns?: number;
  approval_mode?: 'default' | 'auto' | 'none' | 'always';
  sandbox_mode?: 'default' | 'read-only' | 'workspace' | 'full';
}

export interface Chain {
  steps: ChainStep[];
  pass_working_dir?: boolean;
  pass_session_id?: boolean;
  persist_sessions?: boolean;
}

export interface StepResult {
  /** From 1. */
  step: number;
  name: string;
  backend: string;
  /** The model that answered, or was last tried. */
  model: string;
  output: string;
  error?: string;
  duration_seconds: number;
  exit_code: 0 | 1;
}

export interface ChainResult {
  total_steps: number;
  completed_steps: number;
  /** 0 for none. */
  failed_step: number;
  total_duration_seconds: number;
  results: StepResult[];
}

/** Inserts `previous` as it is: nothing in it is read as a placeholder or as a replacement pattern. */
export function fillPrompt(prompt: string, previous: string): string {
  return prompt.split('{{previous}}').join(previous);
}
