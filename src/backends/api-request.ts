import type { AnthropicProvider } from '@ai-sdk/anthropic';
import { EnvHttpProxyAgent, fetch, type RequestInit } from 'undici';
import type { Failure } from '../core/lane.ts';
import type { Endpoint } from './api-endpoint.ts';
import type { Call, Reply } from './backend.ts';
import { answered, brokenOff, classify, cutOff, failed, failure } from './failure.ts';

type Model = ReturnType<AnthropicProvider>;
type Options = Parameters<Model['doStream']>[0];

interface ApiError {
  message?: string;
  statusCode?: number;
  responseBody?: string;
  responseHeaders?: Record<string, string>;
  code?: string;
  cause?: ApiError;
}

async function modelAt(
  { provider, model, url }: Endpoint,
  apiKey: string,
  dispatcher: EnvHttpProxyAgent,
): Promise<Model> {
  // A redirect would carry Anthropic's key header to another host.
  const send = (input: string, init: RequestInit): unknown => fetch(input, { ...init, dispatcher, redirect: 'manual' });
  // The key is always given, if only as '', or the SDK would take the provider's own from the environment.
  const settings = { baseURL: url, apiKey, fetch: send as typeof globalThis.fetch };
  if (provider === 'anthropic') return (await import('@ai-sdk/anthropic')).createAnthropic(settings)(model);
  if (provider === 'openai') return (await import('@ai-sdk/openai')).createOpenAI(settings).responses(model);
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  // DeepSeek has a JSON mode but takes no schema.
  const supportsStructuredOutputs = provider !== 'deepseek';
  return createOpenAICompatible({ ...settings, name: 'compatible', includeUsage: true, supportsStructuredOutputs })(
    model,
  );
}

function optionsFor({ prompt, schema, signal, target: { effort } }: Call): Options {
  return {
    prompt: [{ role: 'user', content: [{ type: 'text', text: prompt }] }],
    responseFormat: schema && { type: 'json', name: 'answer', schema },
    abortSignal: signal,
    providerOptions: {
      openai: { store: false, reasoningEffort: effort },
      anthropic: { effort },
      compatible: { reasoningEffort: effort },
    },
  };
}

// The provider's own stream: one request with no retries, and no parsing of the whole answer at each piece.
async function stream(model: Model, call: Call): Promise<Reply> {
  let [text, answeredBy] = ['', model.modelId];
  for await (const part of (await model.doStream(optionsFor(call))).stream) {
    if (part.type === 'error') throw part.error;
    if (part.type === 'text-delta') text += part.delta;
    if (part.type === 'response-metadata') answeredBy = part.modelId || answeredBy;
    if (part.type !== 'finish') continue;
    const { inputTokens, outputTokens, raw } = part.usage;
    const tokens = (inputTokens.total ?? 0) + (outputTokens.total ?? 0) || null;
    const usage = { tokens, costUsd: typeof raw?.cost === 'number' ? raw.cost : null };
    const reason = part.finishReason.unified;
    if (reason === 'stop') return answered(text, answeredBy, usage);
    if (reason === 'content-filter') return failed(failure('error', 'the provider refused to answer'), usage);
    return failed(reason === 'length' ? cutOff : brokenOff, usage);
  }
  return failed(brokenOff);
}

function failureOf(error: ApiError, key: string): Failure {
  const { message = JSON.stringify(error), statusCode: status, responseBody, responseHeaders: headers } = error;
  let { cause } = error;
  while (cause?.cause) cause = cause.cause;
  const words = [message || `status ${status}`, cause?.message].filter(Boolean).join(': ');
  const more = `${responseBody ?? JSON.stringify(error)} ${cause?.code}`;
  return classify(key ? words.replaceAll(key, '[key]') : words, { status, more, headers });
}

export async function request(call: Call, endpoint: Endpoint, key: string): Promise<Reply> {
  // A model may think for longer than the default five minutes before it sends anything. The caller owns the deadline.
  const dispatcher = new EnvHttpProxyAgent({ headersTimeout: 0, bodyTimeout: 0 });
  try {
    const model = await modelAt(endpoint, key, dispatcher);
    return await stream(model, call).catch((error: ApiError) => {
      // Not every server or model takes a schema, and the prompt describes the answer as well.
      const refused = /response_format|json_schema|output_(config\.)?format|text\.format/.test(`${error.responseBody}`);
      if (!call.schema || !refused) throw error;
      return stream(model, { ...call, schema: undefined });
    });
  } catch (error) {
    return failed(failureOf(error as ApiError, key));
  } finally {
    await dispatcher.destroy();
  }
}
