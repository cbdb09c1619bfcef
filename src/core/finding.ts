import type { Anchor } from './anchor.ts';
import type { FindingStatus, Opinion, Signature } from './report.ts';
import { level, type Rating, rate } from './severity.ts';
import { digest } from './text.ts';
import type { Severity, Vote } from './vote.ts';

export const refusalReasons = ['false-positive', 'intended', 'pre-existing', 'deferred'] as const;
export type RefusalReason = (typeof refusalReasons)[number];

/** The lane and the model of a vote for a key that the change adds. */
export const keyScanner = 'key-scanner';

/** A vote as it is stored. */
export interface CastVote extends Vote, Anchor {
  /** Its file was part of the change when it was cast. */
  inChange?: boolean;
  /** Its place is in neither the base nor the snapshot. */
  nowhere?: boolean;
  /** It is about code that earlier rounds covered and this one did not send. */
  outsideDelta?: boolean;
  /** Only one model answered in its round, so it had no chance of consensus. */
  alone?: boolean;
  /** It was cast on uncommitted work, which can be taken to any branch. */
  uncommitted?: boolean;
}

export interface Refusal extends Signature {
  reason: RefusalReason;
  evidence: string;
  /** The finding's lines, then the evidence's. The refusal holds while none of them changes. */
  anchors: Anchor[];
}

export interface Dispute {
  by: string[];
  reason: string;
  /** The severity that was disputed. A worse vote is a new claim. */
  severity: Severity;
}

export interface Finding {
  id: string;
  firstRound: number;
  /** The first is the one shown, and gives the finding its place. */
  votes: CastVote[];
  code: string;
  opinions: Opinion[];
  /** It has had its cross-check, and gets no other: asking again would be a second roll of the dice. */
  checked: boolean;
  dispute?: Dispute;
  refusal?: Refusal;
  escalation?: Signature;
  /** When a person last refused, escalated or reopened it. Between two copies the later decision wins. */
  decidedAt?: string;
  /** Set while it counts as fixed. */
  fixedRound?: number;
  /** The keys of the changes in which lanes reported it, and in which they confirmed the fix. */
  seenIn: string[];
  fixedIn: string[];
  /** What was edited between the last vote and the fix. Any of it may be the fix. */
  edits: Anchor[];
  /** The code has changed since lanes last spoke about it. */
  stale: boolean;
  /** For a key that the scanner found: a digest of the key. The scanner, not a lane, says when it is gone. */
  secret?: string;
}

// No vowels or look-alikes, and a letter first so that nothing reads an id as a number.
const letters = 'bcdfghjkmnpqrstvwxz';
const idAlphabet = `${letters}23456789`;

function newId(vote: Vote, taken: Set<string>): string {
  for (let attempt = 0; ; attempt += 1) {
    const bytes = Buffer.from(digest(`${vote.file}`, vote.title, `${vote.line}`, `${attempt}`), 'hex').subarray(0, 4);
    const id = [...bytes].map((byte, n) => idAlphabet[byte % (n === 0 ? letters : idAlphabet).length]).join('');
    if (!taken.has(id)) return id;
  }
}

/** Adds the new id to `taken`. */
export function newFinding(votes: CastVote[], taken: Set<string>, changeKey: string): Finding {
  const shown = votes[0] as CastVote;
  const id = newId(shown, taken);
  taken.add(id);
  const life = { seenIn: [changeKey], fixedIn: [], edits: [], stale: false };
  return { id, firstRound: shown.round, votes, code: shown.quote, opinions: [], checked: false, ...life };
}

export function shownVote(finding: Finding): CastVote {
  return finding.votes[0] as CastVote;
}

export function ratingOf(finding: Finding): Rating {
  const rating = rate(finding.votes);
  return finding.escalation && rating.severity === 'P3' ? { ...rating, severity: 'P2' } : rating;
}

/** Why a refusal no longer holds, if it does not. */
export function lapseOf(finding: Finding): string | undefined {
  const { refusal } = finding;
  if (refusal?.reason === 'deferred' && ratingOf(finding).severity === 'P0') return 'a P0 cannot be deferred';
  const changed = refusal?.anchors.findIndex((anchor) => anchor.changed) ?? -1;
  if (changed < 0) return undefined;
  return changed === 0 ? 'its lines have changed' : 'the evidence has changed';
}

export function canBeDisputed(finding: Finding): boolean {
  const { severity, consensus } = ratingOf(finding);
  return !consensus && severity !== 'P0' && !finding.escalation;
}

export function statusOf(finding: Finding): FindingStatus {
  if (finding.fixedRound !== undefined) return 'fixed';
  if (finding.refusal && !lapseOf(finding)) return 'refused';
  const { dispute } = finding;
  const disputed = dispute && canBeDisputed(finding) && level(ratingOf(finding).severity) >= level(dispute.severity);
  return disputed ? 'disputed' : 'open';
}

export function isOpenMustFix(finding: Finding): boolean {
  return statusOf(finding) === 'open' && ratingOf(finding).severity !== 'P3';
}
