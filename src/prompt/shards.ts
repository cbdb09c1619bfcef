import { posix } from 'node:path';
import { groupBy } from '../core/collections.ts';
import type { Part } from './parts.ts';

/** `cart.ts`, `cart.test.ts`, `test_cart.py` and `cart.h` are about one thing. */
function topicOf(path: string): string {
  const stem = posix
    .basename(path)
    .replace(/\..*/s, '')
    .replace(/^test[_-]|[_-]?(tests?|spec)$/i, '')
    .toLowerCase();
  return /^(index|main|mod|__init__|page|route|)$/.test(stem) ? path : stem;
}

export function groupParts(parts: Part[], keyOf: (part: Part) => string): Part[][] {
  return [...groupBy(parts, keyOf).values()];
}

const sizeOf = (parts: Part[]): number =>
  parts.reduce(
    (sum, part, n) =>
      sum + part.bytes + (part.heading === parts[n - 1]?.heading ? 0 : Buffer.byteLength(part.heading) + 2),
    0,
  );

/** Packs parts into as few shards as keep related files together. What outgrows a shard is split, by file and then by part. */
export function packShards(parts: Part[], budget: number): Part[][] {
  const shards: Part[][] = [];
  let room = -1;
  const place = (group: Part[], finer: ((part: Part) => string)[]): void => {
    const [size, [split, ...rest]] = [sizeOf(group), finer];
    if (size > budget && split) {
      for (const smaller of groupParts(group, split)) place(smaller, rest);
      return;
    }
    if (size > room) {
      shards.push([]);
      room = budget;
    }
    for (const part of group) shards.at(-1)?.push(part);
    room -= size;
  };
  const files = groupParts(parts, ({ path }) => path).flat();
  for (const topic of groupParts(files, ({ path }) => topicOf(path)))
    place(topic, [({ path }) => path, ({ id }) => id]);
  return shards;
}
