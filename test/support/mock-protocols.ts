// Each protocol returns the stream up to the text (head), the rest (tail) and the unstreamed body (whole).
function anthropic({ model, text, call, scenario, n }) {
  const stop_reason = call ? 'tool_use' : scenario === 'max-tokens' ? 'max_tokens' : 'end_turn';
  const usage = { input_tokens: 100, output_tokens: 20, cache_read_input_tokens: 0, cache_creation_input_tokens: 0 };
  const message = { id: `msg_${n}`, type: 'message', role: 'assistant', model, content: [], stop_reason: null, usage };
  const block = call ? { type: 'tool_use', id: `toolu_${n}`, name: call.name, input: {} } : { type: 'text', text: '' };
  const delta = call
    ? { type: 'input_json_delta', partial_json: JSON.stringify(call.args) }
    : { type: 'text_delta', text };
  const some = Boolean(call || text);
  return {
    head: [
      { type: 'message_start', message },
      ...(some
        ? [
            { type: 'content_block_start', index: 0, content_block: block },
            { type: 'content_block_delta', index: 0, delta },
          ]
        : []),
    ],
    tail: [
      ...(some ? [{ type: 'content_block_stop', index: 0 }] : []),
      { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 20 } },
      { type: 'message_stop' },
    ],
    whole: {
      ...message,
      stop_reason,
      content: some ? [call ? { ...block, input: call.args } : { ...block, text }] : [],
    },
  };
}

function responses({ model, text, call, scenario, n }) {
  const base = { id: `resp_${n}`, object: 'response', created_at: 1, model };
  const created = { type: 'response.created', response: { ...base, status: 'in_progress', output: [] } };
  const code = { capacity: 'server_is_overloaded', context: 'context_length_exceeded' }[scenario];
  if (code) {
    const response = { ...base, status: 'failed', error: { code, message: `mock ${code}` } };
    return { head: [created], tail: [{ type: 'response.failed', response }], whole: response };
  }
  const ids = { id: `item_${n}`, call_id: `call_${n}`, name: call?.name, namespace: call?.namespace };
  const item = !call
    ? {
        type: 'message',
        id: ids.id,
        role: 'assistant',
        status: 'completed',
        content: [{ type: 'output_text', text, annotations: [] }],
      }
    : call.input
      ? { type: 'custom_tool_call', ...ids, input: call.input }
      : { type: 'function_call', ...ids, arguments: JSON.stringify(call.args) };
  const short = scenario === 'max-tokens';
  const response = {
    ...base,
    status: short ? 'incomplete' : 'completed',
    output: call || text ? [item] : [],
    incomplete_details: short ? { reason: 'max_output_tokens' } : null,
    usage: {
      input_tokens: 100,
      input_tokens_details: { cached_tokens: 0 },
      output_tokens: 20,
      output_tokens_details: { reasoning_tokens: 5 },
      total_tokens: 120,
    },
  };
  const typing =
    !call && text
      ? [
          { type: 'response.output_item.added', output_index: 0, item: { ...item, content: [] } },
          { type: 'response.output_text.delta', item_id: item.id, output_index: 0, content_index: 0, delta: text },
        ]
      : [];
  const done = response.output.map((it) => ({ type: 'response.output_item.done', output_index: 0, item: it }));
  return {
    head: [created, ...typing],
    tail: [...done, { type: `response.${response.status}`, response }],
    whole: response,
  };
}

function chat({ model, text, call, scenario, n }) {
  const finish_reason = call ? 'tool_calls' : scenario === 'max-tokens' ? 'length' : 'stop';
  const usage = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 };
  const base = { id: `chatcmpl_${n}`, object: 'chat.completion.chunk', created: 1, model };
  const message = call
    ? {
        role: 'assistant',
        tool_calls: [
          {
            index: 0,
            id: `call_${n}`,
            type: 'function',
            function: { name: call.name, arguments: JSON.stringify(call.args) },
          },
        ],
      }
    : { role: 'assistant', content: text };
  return {
    head: [{ ...base, choices: [{ index: 0, delta: message, finish_reason: null }] }],
    tail: [{ ...base, choices: [{ index: 0, delta: {}, finish_reason }], usage }, '[DONE]'],
    whole: { ...base, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage },
  };
}

function gemini({ model, text, call, scenario }) {
  const content = { role: 'model', parts: [call ? { functionCall: { name: call.name, args: call.args } } : { text }] };
  const finishReason = scenario === 'max-tokens' ? 'MAX_TOKENS' : 'STOP';
  const meta = {
    modelVersion: model,
    usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 20, totalTokenCount: 120 },
  };
  return {
    head: [{ candidates: [{ content }], modelVersion: model }],
    tail: [{ candidates: [{ content: { role: 'model', parts: [{ text: '' }] }, finishReason }], ...meta }],
    whole: { candidates: [{ content, finishReason }], ...meta },
  };
}

export const protocols = { anthropic, responses, chat, gemini };
