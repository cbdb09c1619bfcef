import { loadBackend } from '../backends/index.ts';
import type { Settings } from '../config/settings.ts';
import { UsageError } from '../core/errors.ts';
import type { Lane, Target } from '../core/lane.ts';
import { count } from '../core/text.ts';
import { defaultQuorum } from '../core/verdict.ts';
import { findAccess, noBackend } from './access.ts';
import { defaultLanes } from './default-lanes.ts';
import { canonicalModel, findModel, isReviewer } from './models.ts';
import { targetsOf } from './targets.ts';

export { authorWarnings } from './author.ts';

export interface Panel {
  /** The whole configured panel. */
  lanes: Lane[];
  /** Those that `--lanes` asks for. */
  selected: Lane[];
  quorum: number;
  /** How many different models the whole panel has. */
  models: number;
  /** The largest prompt that leaves every lane and fallback room to work and answer. */
  promptBytes: number;
}

// Code takes about three bytes a token, and half the window is kept for reading files, thinking and answering.
const promptBytesPerToken = 1.5;
const unknownModelBytes = 400_000;
// Codex refuses more than 1,048,576 characters, and a backend adds a few lines of its own.
const largestPromptBytes = 1_000_000;

function promptBytesOf(target: Target): number {
  const tokens = target.contextTokens ?? findModel(target.model)?.contextTokens;
  return tokens === undefined ? unknownModelBytes : Math.floor(tokens * promptBytesPerToken);
}

function select(lanes: Lane[], only: string[]): Lane[] {
  const ids = lanes.map((lane) => lane.id);
  const unknown = only.find((id) => !ids.includes(id));
  if (unknown !== undefined) throw new UsageError(`No lane is called "${unknown}". Choose from: ${ids.join(', ')}.`);
  return only.length === 0 ? lanes : lanes.filter((lane) => only.includes(lane.id));
}

export async function choosePanel(settings: Settings, only: string[] = []): Promise<Panel> {
  const lanes = settings.lanes ?? defaultLanes(await findAccess());
  if (lanes.length === 0) throw new UsageError(noBackend);
  const quorum = settings.quorum ?? defaultQuorum(lanes.length);
  if (quorum > lanes.length) {
    throw new UsageError(
      `The quorum is ${quorum}, but the panel has ${count(lanes.length, 'lane')}. Lower "quorum" or add lanes.`,
    );
  }
  return {
    lanes,
    selected: select(lanes, only),
    quorum,
    models: new Set(lanes.map((lane) => canonicalModel(lane.model))).size,
    promptBytes: Math.min(largestPromptBytes, ...lanes.flatMap(targetsOf).map(promptBytesOf)),
  };
}

/** Who may receive the code. Give `standIns` when lanes other than `lanes` may stand in. */
export async function recipientsOf(lanes: Lane[], standIns: Lane[] = []): Promise<string[]> {
  const targets = [...lanes.flatMap(targetsOf), ...standIns.filter(isReviewer)];
  const names = targets.map(async (target) => (await loadBackend(target.backend)).recipient(target));
  return [...new Set(await Promise.all(names))];
}
