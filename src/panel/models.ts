import type { Target } from '../core/lane.ts';

/** From the lowest to the highest. Reviewers are a tier above the models that write code. */
export const tiers = ['lower', 'writer', 'reviewer'] as const;
export type Tier = (typeof tiers)[number];
export type Vendor = 'openai' | 'anthropic' | 'deepseek' | 'google';

export interface Model {
  name: string;
  vendor: Vendor;
  tier: Tier;
  contextTokens: number;
  /** What the vendor's own CLI calls the newest model of this line. */
  alias?: string;
  otherNames?: string[];
  /** Its lane on the default panel, which takes each vendor's models in the order of this table. */
  laneId?: string;
  fallback?: string;
}

function madeBy(vendor: Vendor, contextTokens: number, rows: Omit<Model, 'vendor' | 'contextTokens'>[]): Model[] {
  return rows.map((row) => ({ ...row, vendor, contextTokens }));
}

// Names and windows are from the catalogues of Codex 0.177 and pi 1.11. Where they differ, the smaller window counts.
export const models: Model[] = [
  ...madeBy('openai', 272_000, [
    { name: 'gpt-6-sol', tier: 'reviewer', laneId: 'sol', fallback: 'gpt-6-astra' },
    { name: 'gpt-6-astra', tier: 'reviewer', laneId: 'astra' },
    { name: 'gpt-6.2-sol', tier: 'reviewer', laneId: 'sol-6.2', fallback: 'gpt-6.3-astra' },
    { name: 'gpt-6.3-astra', tier: 'reviewer', laneId: 'astra-6.3' },
    { name: 'gpt-6.1-sol', tier: 'reviewer', laneId: 'sol-6.1', fallback: 'gpt-6.2-astra' },
    { name: 'gpt-6.2-astra', tier: 'reviewer', laneId: 'astra-6.2' },
    { name: 'gpt-5.6-sol', tier: 'reviewer' },
    { name: 'gpt-6.1-terra', tier: 'writer' },
    { name: 'gpt-5.6-terra', tier: 'writer' },
    { name: 'gpt-6-luna', tier: 'lower' },
    { name: 'gpt-5.6-luna', tier: 'lower' },
  ]),
  ...madeBy('anthropic', 1_000_000, [
    { name: 'claude-opus-5-6', tier: 'reviewer', alias: 'opus', laneId: 'opus' },
    { name: 'claude-fable-5-2', tier: 'reviewer', alias: 'fable', laneId: 'fable' },
    { name: 'claude-opus-5-5', tier: 'reviewer' },
    { name: 'claude-opus-5', tier: 'reviewer' },
    { name: 'claude-fable-5-1', tier: 'reviewer' },
    { name: 'claude-fable-5', tier: 'reviewer' },
    { name: 'claude-sonnet-5-6', tier: 'writer', alias: 'sonnet' },
    { name: 'claude-sonnet-5-5', tier: 'writer' },
    { name: 'claude-sonnet-5', tier: 'writer' },
    { name: 'claude-haiku-5-5', tier: 'lower', alias: 'haiku' },
  ]),
  ...madeBy('deepseek', 1_000_000, [
    { name: 'deepseek-v4-pro', tier: 'reviewer', laneId: 'deepseek' },
    { name: 'deepseek-flash', tier: 'writer', otherNames: ['deepseek-v4-flash'] },
  ]),
  ...madeBy('google', 1_048_576, [
    {
      name: 'gemini-3.1-pro-preview',
      tier: 'reviewer',
      alias: 'pro',
      otherNames: ['gemini-3.1-pro', 'gemini-3.1-pro-preview-customtools'],
      laneId: 'gemini',
    },
    { name: 'gemini-3.8-flash', tier: 'writer', alias: 'flash' },
    { name: 'gemini-3.5-flash-lite', tier: 'lower' },
  ]),
];

/** OpenRouter puts the vendor in front, writes Claude's versions with a dot, and keeps DeepSeek's in the name. */
export function openRouterName({ vendor, name }: Model): string {
  return `${vendor}/${name.replace(/(\d)-(\d)$/, '$1.$2').replace('deepseek-flash', 'deepseek-v4-flash')}`;
}

/** "Claude Opus 5.6" and "claude-opus-5-6" are one spelling. */
export function spelling(name: string): string {
  return name.toLowerCase().replace(/[^a-z0-9]+/g, '-');
}

const bySpelling: Map<string, Model> = new Map(
  models.flatMap((model) =>
    [model.name, model.alias ?? model.name, ...(model.otherNames ?? [])].map((name) => [spelling(name), model]),
  ),
);

/** Sees through a provider in front, and a date, a `[1m]` or a `:variant` behind. */
export function findModel(name: string): Model | undefined {
  const bare = name.slice(name.lastIndexOf('/') + 1).split(/[[:@]/, 1)[0] as string;
  return bySpelling.get(spelling(bare.trim()).replace(/-\d{4}-?\d\d-?\d\d$/, ''));
}

/** One name for one model, however it was reached, so that it is one voice. An unknown name stays as it is. */
export function canonicalModel(name: string): string {
  return findModel(name)?.name ?? name;
}

/** A model of unknown make counts as its own vendor. */
export function vendorOf(target: Pick<Target, 'model' | 'vendor'>): string {
  return target.vendor?.toLowerCase() ?? findModel(target.model)?.vendor ?? target.model;
}

export function isReviewer(target: Target): boolean {
  return findModel(target.model)?.tier === 'reviewer';
}
