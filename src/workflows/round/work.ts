import { posix } from 'node:path';
import { ancestorsOf } from '../../change/skip.ts';
import { readLines } from '../../change/source.ts';
import { leftChange } from '../../core/carry.ts';
import { UsageError } from '../../core/errors.ts';
import { shownVote, statusOf } from '../../core/finding.ts';
import type { Lane } from '../../core/lane.ts';
import { needsRecheck } from '../../core/recheck.ts';
import type { Round } from '../../core/review.ts';
import { readersByPart } from '../../core/settle.ts';
import { shorten } from '../../core/text.ts';
import { meetsQuorum } from '../../core/verdict.ts';
import type { Panel } from '../../panel/choose.ts';
import { canonicalModel } from '../../panel/models.ts';
import { surroundings } from '../../prompt/excerpt.ts';
import { maskFiles } from '../../prompt/mask.ts';
import { type Part, type Unit, unitsOf } from '../../prompt/parts.ts';
import { recheckPart, refusalLine } from '../../prompt/questions.ts';
import { type Brief, listBytes, reviewPrompt } from '../../prompt/review.ts';
import { groupParts, packShards } from '../../prompt/shards.ts';
import { maskText } from '../../secrets/scan.ts';
import { deltaFor, type Session } from '../session/index.ts';

/** What lanes have to read before the change is covered and its open findings are ruled on. */
export interface Work {
  brief: Brief;
  units: Unit[];
  questions: Part[];
  /** Only the delta of the change is among the units. */
  later: boolean;
}

export interface Assignment {
  lane: Lane;
  shard: number;
  parts: Part[];
  prompt(context: { readsFiles: boolean }): Promise<string>;
}

const longestGuidelines = 32_000;
const longestMessages = { first: 4000, later: 400 };
// The fences and the sentences that only some prompts have.
const slackBytes = 1500;
const smallestBudget = 2000;

/** The base's AGENTS.md and CLAUDE.md, from the top and from the folders above the files to be read. */
async function guidelinesFor({ change, masked }: Session, paths: string[]): Promise<string> {
  const folders = [...new Set(['', ...paths.flatMap(ancestorsOf)])];
  const names = folders.flatMap((folder) => ['AGENTS.md', 'CLAUDE.md'].map((name) => posix.join(folder, name)));
  const files = await readLines(masked, change.snapshot.base, names);
  // One of the two is often a copy of the other, or a link to it.
  const texts = new Map([...files].map(([path, lines]) => [lines.join('\n').trim(), path]));
  const kept = [...texts].filter(([text]) => !/^(@?[\w./]*(AGENTS|CLAUDE)\.md)?$/.test(text));
  return shorten(kept.map(([text, path]) => `## ${path}\n${text}`).join('\n\n'), longestGuidelines);
}

async function messagesFor({ change, review }: Session, later: boolean): Promise<string> {
  const commits = await change.commits();
  const seen = later ? commits.findIndex(({ id }) => id === review.coverage.baseline?.head) : -1;
  const text = (seen < 0 ? commits : commits.slice(0, seen)).map(({ message }) => message).join('\n\n');
  return shorten(await maskText(text), longestMessages[later ? 'later' : 'first']);
}

export async function workOf(session: Session): Promise<Work> {
  const { review, masked, config } = session;
  const { snapshot, coverage, findings } = review;
  const delta = await deltaFor(session);
  const asked = snapshot.files.length > 0 ? findings.filter(needsRecheck) : [];
  const sent = delta.reduce((sum, { file, since }) => sum + (since === 'base' ? file.hunks.length : 0), 0);
  const later = sent < snapshot.files.reduce((sum, { hunks }) => sum + hunks.length, 0);
  const [files, code, guidelines, messages] = await Promise.all([
    maskFiles(
      delta.map(({ file }) => file),
      masked,
    ),
    readLines(
      masked,
      snapshot.tree,
      asked.map((finding) => shownVote(finding).file),
    ),
    guidelinesFor(
      session,
      delta.map(({ file }) => file.path),
    ),
    messagesFor(session, later),
  ]);
  const left = leftChange(snapshot);
  const refused = findings.filter((finding) => statusOf(finding) === 'refused');
  return {
    brief: {
      ...{
        rubric: config.rubrics.review,
        focus: coverage.focus,
        language: config.settings.language,
        guidelines,
        messages,
      },
      paths: snapshot.files.map(({ path }) => path),
      refused: refused.map((finding) => ({ file: shownVote(finding).file, text: refusalLine(finding) })),
    },
    units: delta.flatMap((each, n) => unitsOf({ ...each, file: files[n] ?? each.file })),
    questions: asked.map((finding) => recheckPart(finding, code, left(finding))),
    later,
  };
}

export function partsOf({ units, questions }: Work): Part[] {
  return [...units.flatMap(({ parts }) => parts), ...questions];
}

/** The same shards for every lane, less what it has read in this round already. */
export function assign(session: Session, work: Work, panel: Panel, round: Round, interrupted: boolean): Assignment[] {
  const readers = readersByPart(round.calls);
  // After an interruption every lane still gets its say. After a missed quorum only the gaps are filled.
  const parts = partsOf(work).filter(({ id }) => interrupted || !meetsQuorum(readers.get(id) ?? [], round.quorum));
  const frame = Buffer.byteLength(reviewPrompt(work.brief, { parts: [], turn: 0 })) + slackBytes;
  const room =
    panel.promptBytes - frame - (work.brief.refused.length > 0 ? 3 * listBytes.refused : 0) - 3 * listBytes.otherFiles;
  if (room < smallestBudget) {
    throw new UsageError(
      "The rubric and the project's guidelines leave no room for code in the smallest lane's context. Use a larger model.",
    );
  }
  const someLackTools = !session.target.scope || panel.lanes.some(({ backend }) => backend === 'api');
  const shards = packShards(parts, someLackTools ? room * 0.75 : room);
  const models = panel.lanes.map(({ model }) => canonicalModel(model));

  return shards.flatMap((shard, n) => {
    const byTurn: string[] = [];
    return panel.selected.flatMap((lane): Assignment[] => {
      if (shard.every(({ id }) => readers.get(id)?.some((reader) => reader.lane === lane.id))) return [];
      const place = panel.lanes.indexOf(lane);
      const turn = models.slice(0, place).filter((model) => model === models[place]).length;
      const prompt: Assignment['prompt'] = async ({ readsFiles }) => {
        byTurn[turn] ??= reviewPrompt(work.brief, { parts: shard, turn });
        const plain = byTurn[turn];
        if (readsFiles || !session.target.scope) return plain;
        const byFile = groupParts(
          shard.filter(({ heading }) => heading),
          ({ path }) => path,
        );
        const files = await readLines(
          session.masked,
          session.review.snapshot.tree,
          shard.map(({ path }) => path),
        );
        const budget = panel.promptBytes - Buffer.byteLength(plain) - slackBytes;
        return reviewPrompt(work.brief, { parts: shard, turn, surroundings: surroundings(byFile, files, budget) });
      };
      return [{ lane, shard: n + 1, parts: shard, prompt }];
    });
  });
}
