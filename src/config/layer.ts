import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { validate } from '#validators/config';
import { UsageError } from '../core/errors.ts';
import type { Target } from '../core/lane.ts';
import { conform, parseJson } from '../system/schema.ts';
import type { Settings } from './settings.ts';

export type Layer = Partial<Settings>;

const privateKeys = ['command', 'baseUrl', 'apiKeyEnv', 'env'] as const;
const remedy = 'Mend it and run again; docs/config.md lists every setting.';

function targetsOf({ lanes = [], writers = {} }: Layer): Target[] {
  return [...lanes.flatMap((lane) => [lane, ...(lane.fallback ?? [])]), ...Object.values(writers)];
}

function parse(text: string, name: string): Layer {
  const layer = conform<Layer>(text.trim() ? parseJson(text, name, remedy) : {}, validate, name, remedy);
  const ids = new Set<string>();
  for (const lane of layer.lanes ?? []) {
    if (ids.has(lane.id)) throw new UsageError(`${name}: two lanes are called "${lane.id}". Give each its own id.`);
    ids.add(lane.id);
    // Unnamed programs are one voice: nothing shows that they are different models.
    if (lane.backend === 'command') lane.model ??= 'command';
    if (!lane.model) throw new UsageError(`${name}: lane "${lane.id}" has no "model". ${remedy}`);
  }
  return layer;
}

/** A file that anyone with commit access can write, so it may not choose what runs or where keys go. */
export function committedLayer(text: string, name: string, privateFiles: string[]): Layer {
  const layer = parse(text, name);
  const targets = targetsOf(layer);
  const key =
    privateKeys.find((each) => targets.some((target) => each in target || target.backend === each)) ??
    (layer.checks && 'checks');
  if (!key) return layer;
  throw new UsageError(
    `${name} sets "${key}", but a committed file may not name a program, an endpoint or a key variable. ` +
      `Move it to ${privateFiles.join(' or ')}.`,
  );
}

/** The user's own file. A command's words that name files in one of `folders` become absolute paths. */
export function privateLayer(text: string, name: string, folders: string[]): Layer {
  const layer = parse(text, name);
  for (const target of targetsOf(layer)) {
    if (target.backend !== 'command') continue;
    if (!target.command) throw new UsageError(`${name}: a command lane needs "command", such as ["node", "lane.mjs"].`);
    // A lane starts in the checkout of the change, where a relative path would run the code under review.
    target.command = target.command.map((word) => {
      const paths = /[./\\]/.test(word) && word !== '.' ? folders.map((folder) => resolve(folder, word)) : [];
      return paths.find(existsSync) ?? word;
    });
  }
  return layer;
}
