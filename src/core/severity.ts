import { type Severity, severities, type Vote } from './vote.ts';

type Rated = Pick<Vote, 'model' | 'severity'>;

export interface Rating {
  severity: Severity;
  baseSeverity: Severity;
  consensus: boolean;
}

/** 0 for P0, up to 3 for P3. */
export function level(severity: Severity): number {
  return severities.indexOf(severity);
}

/** Two runs of one model are one voice. */
export function modelsOf(votes: readonly Pick<Vote, 'model'>[]): Set<string> {
  return new Set(votes.map((vote) => vote.model));
}

/** Worked out from the votes alone each time, so a bump never compounds. */
export function rate(votes: readonly Rated[]): Rating {
  const worst = votes.reduce((least, vote) => Math.min(least, level(vote.severity)), 3);
  const bumped = modelsOf(votes.filter((vote) => vote.severity !== 'P3')).size > 1;
  return {
    severity: severities[bumped ? Math.max(0, worst - 1) : worst] as Severity,
    baseSeverity: severities[worst] as Severity,
    consensus: modelsOf(votes).size > 1,
  };
}
