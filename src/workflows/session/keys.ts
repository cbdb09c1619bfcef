import type { Change } from '../../change/change.ts';
import type { FileHeader } from '../../change/hunks.ts';
import { linesOf } from '../../change/source.ts';
import { anchorAt } from '../../core/anchor.ts';
import { type CastVote, type Finding, keyScanner, newFinding, shownVote } from '../../core/finding.ts';
import { digest } from '../../core/text.ts';
import type { MaskedSource, Masking } from '../../prompt/mask.ts';

/** The changed text files that have keys, with the keys masked, by path. Skipped files count too. */
export async function filesWithKeys(change: Change, masked: MaskedSource): Promise<(Masking & { file: FileHeader })[]> {
  const { files, skipped } = await change.diff();
  const texts = [...files, ...skipped.filter(({ isText }) => isText)];
  const keyed = await masked.withKeys(texts.map(({ blob }) => blob));
  return texts.flatMap((file) => {
    const found = keyed.get(file.blob);
    return found ? [{ ...found, file }] : [];
  });
}

export async function keylessBlobs(change: Change, masked: MaskedSource): Promise<string[]> {
  const blobs = (await change.diff()).files.map(({ blob }) => blob);
  const keyed = await masked.withKeys(blobs);
  return blobs.filter((blob) => !keyed.has(blob));
}

/** A vote for each key that the change adds, by the key's digest. */
async function addedKeys(change: Change, masked: MaskedSource, round: number): Promise<Map<string, CastVote>> {
  const keyed = await filesWithKeys(change, masked);
  const raw = await change.source.read(keyed.flatMap(({ file }) => [file.blob, file.oldBlob]));
  const votes = new Map<string, CastVote>();
  for (const { file, secrets } of keyed) {
    const [text, before] = [raw.get(file.blob) ?? '', raw.get(file.oldBlob)?.replaceAll('\r', '') ?? ''];
    const lines = linesOf(text);
    for (const { kind, line, endLine, start, end } of secrets) {
      const key = text.slice(start, end).replaceAll('\r', '');
      if (before.includes(key)) continue;
      const claim = {
        file: file.path,
        line,
        endLine,
        severity: 'P0' as const,
        category: 'security',
        quote: '',
        title: `The change adds a secret: ${kind}`,
        detail: 'Anyone who can read the repository or its history can use it. It was masked for the reviewers.',
        fix: 'Read it from the environment or a secret store. If it was ever committed or shared, revoke it.',
      };
      votes.set(
        digest(key),
        anchorAt({ ...claim, lane: keyScanner, model: keyScanner, index: votes.size, round, inChange: true }, lines),
      );
    }
  }
  return votes;
}

/** A key that the change adds is a P0 until the scanner no longer finds it. */
export async function withScannedKeys(
  findings: Finding[],
  change: Change,
  masked: MaskedSource,
  round: number,
): Promise<Finding[]> {
  const found = await addedKeys(change, masked, round);
  const known = findings.map((finding) => {
    if (!finding.secret) return finding;
    const vote = found.get(finding.secret);
    found.delete(finding.secret);
    // Looking at less of the branch takes no key out of it.
    if (!vote && change.snapshot.narrowed && !shownVote(finding).changed) return finding;
    return vote
      ? { ...finding, votes: [vote], fixedRound: undefined }
      : { ...finding, fixedRound: finding.fixedRound ?? round };
  });
  const taken = new Set(findings.map(({ id }) => id));
  return [
    ...known,
    ...[...found].map(([secret, vote]) => ({
      ...newFinding([vote], taken, change.snapshot.exactKey),
      secret,
      checked: true,
    })),
  ];
}
