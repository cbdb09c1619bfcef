import { snapshotTree } from '../../src/change/snapshot.ts';
import { buildPatch } from '../../src/patches/build.ts';
import { readPatch } from '../../src/patches/read.ts';
import { openRepository } from '../../src/system/repository.ts';

const signed = (sign, text) => `${text.replace(/^/gm, sign)}\n`;
export const change = (path, from, to) => `--- a/${path}\n+++ b/${path}\n@@\n${signed('-', from)}${signed('+', to)}`;
export const create = (path, text = 'new') => `--- /dev/null\n+++ b/${path}\n@@\n${signed('+', text)}`;
export const remove = (path) => `--- a/${path}\n+++ /dev/null\n`;

/** The answer as a patch on the sandbox's work tree. */
export async function build(box, answer) {
  const repository = await openRepository(box.dir);
  const tree = await snapshotTree(repository, 'work tree');
  return { repository, tree, patch: await buildPatch(repository, tree, readPatch(answer), '/lanes/code') };
}
