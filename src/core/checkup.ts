export interface Problem {
  text: string;
  /** The command, or the step, that mends it. */
  remedy: string;
}

export interface ToolCheck {
  name: string;
  version: string | null;
  problem?: Problem;
}

export interface BackendCheck extends ToolCheck {
  installed: boolean;
  loggedIn: boolean;
  /** For a backend that serves several providers, those it is logged in to. */
  providers: string[];
}

export interface LaneCheck {
  id: string;
  backend: string;
  model: string;
  fallback: string[];
  /** The model that would answer, or with `--live` did. Null when the lane is of no use. */
  answers: string | null;
  /** What is wrong with the lane's own model. */
  problem?: Problem;
  /** How long the answer to `--live` took. */
  seconds?: number;
}

export interface SpentQuota {
  backend: string;
  model: string;
  /** ISO 8601. */
  until: string;
}

/** What `doctor` found. `--format json` prints it as it is. */
export interface Checkup {
  version: 1;
  /** A quorum is usable. */
  ok: boolean;
  tools: ToolCheck[];
  backends: BackendCheck[];
  lanes: LaneCheck[];
  quorum: number;
  quotas: SpentQuota[];
  notes: string[];
  summary: string;
}
