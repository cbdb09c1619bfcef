// The mock's error bodies imitate the vendors' documented ones. They are not recordings.
const inAnHour = () => Math.floor(Date.now() / 1000) + 3600;

// Each error is [status, body, headers?].
const ant = (status, type, message, headers) => [status, { type: 'error', error: { type, message } }, headers];
const oai = (status, code, message, more) => [status, { error: { message, type: code, code, param: null, ...more } }];
const goo = (code, status, message, details) => [code, { error: { code, message, status, details } }];
const openAiErrors = {
  401: () => oai(401, 'invalid_api_key', 'Incorrect API key provided.'),
  429: () => oai(429, 'rate_limit_exceeded', 'Rate limit reached for requests.'),
  quota: () =>
    oai(429, 'insufficient_quota', 'You exceeded your current quota, please check your plan and billing details.'),
  'usage-limit': () =>
    oai(429, 'usage_limit_reached', 'The usage limit has been reached', { plan_type: 'plus', resets_at: inAnHour() }),
  overloaded: () => oai(503, 'server_is_overloaded', 'The server is overloaded. Please try again later.'),
  'unknown-model': (m) =>
    oai(404, 'model_not_found', `The model \`${m}\` does not exist or you do not have access to it.`),
  context: () =>
    oai(
      400,
      'context_length_exceeded',
      "This model's maximum context length is 1048576 tokens. However, you requested 1300000 tokens.",
    ),
};
export const errors = {
  anthropic: {
    401: () => ant(401, 'authentication_error', 'invalid x-api-key'),
    429: () => ant(429, 'rate_limit_error', 'This request would exceed your rate limit.'),
    quota: () => ant(400, 'invalid_request_error', 'Your credit balance is too low to access the Anthropic API.'),
    'usage-limit': () =>
      ant(429, 'rate_limit_error', "This request would exceed your account's rate limit.", {
        'anthropic-ratelimit-unified-status': 'rejected',
        'anthropic-ratelimit-unified-representative-claim': 'five_hour',
        'anthropic-ratelimit-unified-reset': String(inAnHour()),
      }),
    overloaded: () => ant(529, 'overloaded_error', 'Overloaded'),
    'unknown-model': (m) => ant(404, 'not_found_error', `model: ${m}`),
    context: () => ant(400, 'invalid_request_error', 'prompt is too long: 1300000 tokens > 1000000 maximum'),
  },
  responses: { ...openAiErrors, context: undefined }, // sent inside the stream, like capacity
  chat: { ...openAiErrors, quota: () => oai(402, 'invalid_request_error', 'Insufficient Balance') },
  gemini: {
    401: () => goo(400, 'INVALID_ARGUMENT', 'API key not valid. Please pass a valid API key.'),
    429: () => goo(429, 'RESOURCE_EXHAUSTED', 'Resource has been exhausted (e.g. check quota).'),
    quota: () =>
      goo(429, 'RESOURCE_EXHAUSTED', 'You exceeded your current quota.', [
        {
          '@type': 'type.googleapis.com/google.rpc.QuotaFailure',
          violations: [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel' }],
        },
      ]),
    overloaded: () => goo(503, 'UNAVAILABLE', 'The model is overloaded. Please try again later.'),
    'unknown-model': (m) => goo(404, 'NOT_FOUND', `models/${m} is not found for API version v1beta.`),
    context: () =>
      goo(
        400,
        'INVALID_ARGUMENT',
        'The input token count (1300000) exceeds the maximum number of tokens allowed (1048576).',
      ),
  },
};
