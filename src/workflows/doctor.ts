import { loadConfig } from '../config/load.ts';
import type { Settings } from '../config/settings.ts';
import type { Checkup, LaneCheck, ToolCheck } from '../core/checkup.ts';
import type { Progress } from '../core/events.ts';
import { count } from '../core/text.ts';
import { createProbe, findAccess } from '../panel/access.ts';
import { authorWarnings, choosePanel, type Panel } from '../panel/choose.ts';
import { defaultLanes } from '../panel/default-lanes.ts';
import { checkBackends, checkLane, tryLanes } from '../panel/health.ts';
import { findModel } from '../panel/models.ts';
import { spentQuotas } from '../panel/quota.ts';
import { runGit } from '../system/git.ts';
import { findRepository } from '../system/repository.ts';
import { hookWarnings } from './hook/install.ts';

function checkTool(name: string, version: string | null, [major, minor]: [number, number]): ToolCheck {
  const [ownMajor = 0, ownMinor = 0] = version?.split('.').map(Number) ?? [];
  if (ownMajor > major || (ownMajor === major && ownMinor >= minor)) return { name, version };
  const remedy = `install ${name} ${major}.${minor} or later`;
  return { name, version, problem: { text: version ? 'too old' : 'not installed', remedy } };
}

async function gitVersion(): Promise<string | null> {
  const result = await runGit(['--version']).catch(() => null);
  return /\d+\.\d+(\.\d+)?/.exec(result?.stdout.toString() ?? '')?.[0] ?? null;
}

function panelNotes({ lanes, models }: Panel, { author }: Settings): string[] {
  const weak = lanes.filter(({ model }) => (findModel(model)?.tier ?? 'reviewer') !== 'reviewer').map(({ id }) => id);
  return [
    ...(models === 1 ? ['The panel has one model, so no finding can reach consensus. Add a second.'] : []),
    ...(weak.length > 0 ? [`Below the reviewer tier: ${weak.join(', ')}.`] : []),
    ...authorWarnings(lanes, author, []),
  ];
}

function judge(lanes: LaneCheck[], panel: Panel | null, tools: ToolCheck[]): Pick<Checkup, 'ok' | 'summary'> {
  if (!panel) return { ok: false, summary: 'no backend is installed and logged in. Mend one of those above.' };
  const answers = lanes.flatMap((lane) => lane.answers ?? []);
  const tally = `${answers.length} of ${count(lanes.length, 'lane')} usable, and the quorum is ${panel.quorum}`;
  if (answers.length < panel.quorum) return { ok: false, summary: `${tally}. Mend the lanes above.` };
  if (new Set(answers).size < Math.min(2, panel.models)) {
    return { ok: false, summary: `${tally}, but it needs two models and only one is usable. Mend the lanes above.` };
  }
  const missing = tools.find((tool) => tool.version === null);
  return missing ? { ok: false, summary: `${missing.name} is not installed.` } : { ok: true, summary: `${tally}.` };
}

/** Spends nothing unless `live` is given, which then shows the progress of one tiny prompt a lane. */
export async function runDoctor(options: { config?: string; live?: Progress }): Promise<Checkup> {
  const git = await gitVersion();
  const tools = [checkTool('git', git, [2, 39]), checkTool('node', process.versions.node, [20, 19])];
  const repository = git ? await findRepository() : null;
  const { settings, notes } = await loadConfig(repository, options.config);
  const probe = createProbe();
  const [backends, wanted] = await Promise.all([
    checkBackends(probe),
    settings.lanes ?? findAccess(probe).then(defaultLanes),
  ]);
  const panel = wanted.length > 0 ? await choosePanel({ ...settings, lanes: wanted }) : null;
  const lanes = options.live
    ? await tryLanes(wanted, probe, { concurrency: settings.concurrency, progress: options.live })
    : await Promise.all(wanted.map((lane) => checkLane(lane, probe)));
  return {
    version: 1,
    ...judge(lanes, panel, tools),
    tools,
    backends,
    lanes,
    quorum: panel?.quorum ?? 0,
    quotas: spentQuotas(),
    notes: [
      ...notes,
      ...(panel ? panelNotes(panel, settings) : []),
      ...(repository ? await hookWarnings(repository) : []),
    ],
  };
}
