import type { ChainStep } from '../../core/chain.ts';
import { UsageError } from '../../core/errors.ts';
import { type BackendName, backendNames, type Lane, type Target } from '../../core/lane.ts';
import {
  type Access,
  bestTarget,
  findAccess,
  isReady,
  modelsOf,
  type Probe,
  targetOf,
  waysByVendor,
} from '../../panel/access.ts';
import { defaultLanes } from '../../panel/default-lanes.ts';
import { canonicalModel, findModel, type Model, type Tier } from '../../panel/models.ts';

/** What a clinvk file may say in place of a model's name. */
const tierWords = new Map<string | undefined, Tier>([
  ['fast', 'lower'],
  ['quick', 'lower'],
  ['balanced', 'writer'],
  ['default', 'writer'],
  ['best', 'reviewer'],
  ['powerful', 'reviewer'],
]);

function targetInTier(access: Access, tier: Tier): Target {
  // Not every vendor has a model below its writer.
  return targetOf(access, (modelsOf(access, tier)[0] ?? modelsOf(access, 'writer')[0]) as Model);
}

/** A step that names its model gets no other, so the lane's fallbacks go. */
function withModel(lane: Lane, model: string | undefined): Lane {
  if (model === undefined) return lane;
  const [tier, vendor] = [tierWords.get(model), findModel(lane.model)?.vendor];
  return { ...lane, fallback: [], model: tier && vendor ? targetInTier({ ...lane, vendor }, tier).model : model };
}

async function fromModelTable(backend: BackendName, model: string | undefined, probe: Probe): Promise<Target> {
  const ways = waysByVendor.flat().filter((way) => way.backend === backend);
  const firstReady = async (among: Access[]): Promise<Access> => {
    const states = await Promise.all(among.map((way) => probe(bestTarget(way, 'reviewer'))));
    return among[Math.max(states.findIndex(isReady), 0)] as Access;
  };
  const tier = tierWords.get(model);
  if (tier || model === undefined) return targetInTier(await firstReady(ways), tier ?? 'reviewer');
  if (!ways[0]?.provider || model.includes('/')) return { backend, model };
  const known = findModel(model);
  if (!known) throw new UsageError(`${backend} needs to know who serves ${model}. Write it as PROVIDER/${model}.`);
  return targetOf(await firstReady(ways.filter(({ vendor }) => vendor === known.vendor)), known);
}

async function ofBackend(backend: BackendName, model: string | undefined, lanes: Lane[], probe: Probe): Promise<Lane> {
  const own = lanes.filter((lane) => lane.backend === backend);
  const fitting = own.filter((lane) => model === undefined || canonicalModel(lane.model) === canonicalModel(model));
  if (backend !== 'command') {
    if (fitting[0]) return withModel(fitting[0], model && fitting[0].model);
    return { id: backend, ...(await fromModelTable(backend, model, probe)) };
  }
  const [only, another] = fitting.length > 0 ? fitting : own;
  if (only && !another) return withModel(only, model);
  if (!only) throw new UsageError('no command lane is configured. Add one to your config, with its "command".');
  throw new UsageError(`there are several command lanes. Name one: ${own.map(({ id }) => id).join(', ')}.`);
}

/** A configured lane's id comes first, then a backend's name, then a lane of the default panel. */
export async function laneOf(
  { backend, model }: ChainStep,
  configured: Lane[] | undefined,
  probe: Probe,
): Promise<Lane> {
  const wanted = backend.trim().toLowerCase();
  const byId = (lanes: Lane[]): Lane | undefined =>
    lanes.find(({ id }) => id === backend) ?? lanes.find(({ id }) => id.toLowerCase() === wanted);
  const name = backendNames.find((known) => known === wanted);
  if (name && !byId(configured ?? [])) return ofBackend(name, model, configured ?? [], probe);
  const lanes = configured ?? defaultLanes(await findAccess(probe));
  const lane = byId(lanes);
  if (lane) return withModel(lane, model);
  const choices = new Set([...backendNames, ...lanes.map(({ id }) => id)]);
  throw new UsageError(`no backend or lane is called "${backend}". Choose from: ${[...choices].join(', ')}.`);
}
