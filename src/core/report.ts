import type { Skipped } from './diff.ts';
import type { FailureKind } from './lane.ts';
import type { Rating } from './severity.ts';
import type { CheckStatus, Place, Vote } from './vote.ts';

export type Verdict = 'clear' | 'blocked' | 'inconclusive' | 'empty';
export type FindingStatus = 'open' | 'fixed' | 'refused' | 'disputed';

/** Who decided something, when (ISO 8601) and why. */
export interface Signature {
  by: string;
  at: string;
  note: string;
}

export interface ReportedVote extends Vote {
  /** Why this vote is part of the finding, in a few words. Only `show` asks for it. */
  joinedBecause?: string;
}

/** What a model said when it was asked about the finding. */
export interface Opinion {
  lane: string;
  model: string;
  round: number;
  status: CheckStatus;
  reason: string;
}

export interface ReportedFinding extends Place, Rating {
  id: string;
  category: string;
  title: string;
  detail: string;
  fix: string;
  /** The source from `line` on, keys masked. It may stop short of `endLine`, and is empty where unknown. */
  code: string;
  status: FindingStatus;
  blocking: boolean;
  firstRound: number;
  /** `votes[0]` is the one whose words are shown. */
  votes: ReportedVote[];
  opinions: Opinion[];
  /** Why it is disputed. `by` lists models, and is empty when a rule decided without a call. */
  dispute?: { by: string[]; reason: string };
  refusal?: Signature & { reason: string; evidence: string };
  escalation?: Signature;
  fixedRound?: number;
  /** A surprise in its state, such as "its file has left the change" or a refusal that lapsed. */
  remark?: string;
}

export interface ReportedLane {
  id: string;
  /** The model that answered, or was last tried. */
  model: string;
  /** The lane's own model, present only when another one stood in. */
  requestedModel?: string;
  status: 'ok' | 'failed';
  /** Why it failed, or why another model stood in. */
  reason?: string;
  failure?: FailureKind;
  seconds: number;
  tokens: number | null;
  costUsd: number | null;
}

export interface Movement {
  fixed: number;
  stillOpen: number;
  new: number;
  refused: number;
}

export interface RoundSummary {
  round: number;
  verdict: Verdict;
  /** Open findings, and those of them that block. */
  open: number;
  blocking: number;
  tokens: number | null;
  costUsd: number | null;
}

/** Printed as it is by `--format json`, and the only input of every other format. */
export interface Report {
  version: 1;
  round: number;
  verdict: Verdict;
  consensusClear: boolean;
  subject: {
    /** What was reviewed, such as "feature against main (3 files, +120 -4), with uncommitted work". */
    description: string;
    base: string | null;
    head: string | null;
    uncommitted: boolean;
    /** A partial review never opens the gate. */
    partial: boolean;
  };
  /** Null where no change was read, as in `aggregate`. */
  coverage: { hunks: number; covered: number } | null;
  quorum: number;
  /** What `aggregate` needs to join this report with others. Absent unless a round on this very change has ended. */
  panel?: {
    /** Every configured lane, whether it ran or not. */
    lanes: string[];
    models: number;
    gate: 'must-fix' | 'consensus';
    /** Equal for rounds on the same code with the same rubric. */
    change: string;
  };
  /** Null in a first round. */
  movement: Movement | null;
  /** Every round so far, this one last. Their tokens and cost add up to the review's. */
  trend: RoundSummary[];
  /** In the order to work through. */
  findings: ReportedFinding[];
  lanes: ReportedLane[];
  skipped: Skipped[];
  /** Sentences that the reader should see, such as a config that differs from the base's. */
  notes: string[];
  /** One sentence: what to do now. */
  next: string;
  /** Three sentences for whoever picks the branch up. Only `status` gives it. */
  handoff?: string;
  /** Present when the gate admits this change without a clear verdict. */
  override?: Signature;
}
