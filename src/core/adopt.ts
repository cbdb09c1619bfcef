import { type Finding, shownVote } from './finding.ts';
import { groupVotes } from './matching/index.ts';

/** The finding among `own` that is the same defect, by its id or else by its votes. */
export function counterpartOf(finding: Finding, own: Finding[]): Finding | undefined {
  if (finding.secret) return own.find(({ secret }) => secret === finding.secret);
  const titles = new Set(finding.votes.map(({ title }) => title));
  const namesake = own.find(({ id, votes }) => id === finding.id && votes.some(({ title }) => titles.has(title)));
  if (namesake) return namesake;
  const reported = own.filter(({ secret }) => !secret);
  // Round 0 keeps it from being taken for another item of the same answer.
  const { joined } = groupVotes(
    [{ ...shownVote(finding), round: 0 }],
    reported.map(({ votes }) => votes),
  );
  return reported[joined.findIndex((votes) => votes.length > 0)];
}

/** Of two copies of a finding, the later decision by a person counts. No command takes an escalation back. */
function withDecisions(own: Finding, other: Finding): Finding {
  if ((other.decidedAt ?? '') <= (own.decidedAt ?? '')) return own;
  return { ...own, refusal: other.refusal, escalation: other.escalation ?? own.escalation, decidedAt: other.decidedAt };
}

/** A finding from another review, whose round numbers mean nothing here. */
function asNewcomer(finding: Finding, own: Finding[], round: number): Finding {
  let { id } = finding;
  for (let n = 2; own.some((other) => other.id === id); n += 1) id = `${finding.id}${n}`;
  return {
    ...finding,
    id,
    firstRound: round,
    fixedRound: finding.fixedRound === undefined ? undefined : 0,
    votes: finding.votes.map((vote) => ({ ...vote, round: 0 })),
    opinions: [],
  };
}

/** Adds the findings that have no twin among `own`, and takes later decisions on those that do. */
export function adopt(own: Finding[], incoming: { finding: Finding; twin?: Finding }[], round: number): Finding[] {
  const findings = [...own];
  for (const { finding, twin } of incoming) {
    const at = twin ? own.indexOf(twin) : -1;
    if (at >= 0) findings[at] = withDecisions(findings[at] as Finding, finding);
    else findings.push(asNewcomer(finding, findings, round));
  }
  return findings;
}
