import { expect, test } from 'vitest';
import { defectsIn } from './votes.ts';

test.each([
  ['identical titles on one line', ['a.ts:10', 'Off-by-one in loop bound'], ['a.ts:10', 'Off-by-one in loop bound']],
  ['identical titles that say nothing', ['a.ts:10', 'Bug'], ['a.ts:10', 'Bug']],
  [
    'identical titles with unlike details',
    ['a.ts:10', 'Wrong total', 'Shipping gets added before tax is worked out, which overcharges buyers abroad.'],
    ['a.ts:10', 'Wrong total.', 'See the invoice rules: freight must stay outside the VAT base.'],
  ],
  [
    'identical titles three lines apart',
    ['a.ts:10', 'Missing null check on user'],
    ['a.ts:13', 'Missing null check on user'],
  ],
  [
    'a bare title and a sentence',
    ['a.ts:10', 'SQL injection'],
    ['a.ts:10', 'User input is concatenated into the SQL query'],
  ],
  [
    'terse titles with no word in common',
    ['a.ts:10', 'Off-by-one in loop bound'],
    ['a.ts:10', 'Loop reads past the end of the array'],
  ],
  [
    'other forms of a word',
    ['a.ts:10', 'Missing await on save()'],
    ['a.ts:10', 'The promise from save is never awaited'],
  ],
  [
    'other words for one kind of defect',
    ['a.ts:10', 'Null dereference of user'],
    ['a.ts:10', 'user may be undefined here'],
  ],
  [
    'a rewording four lines away',
    [
      'a.ts:10',
      'Off-by-one in the loop bound',
      'The loop uses i <= items.length, so the last pass reads undefined and throws.',
    ],
    [
      'a.ts:14',
      'Reads past the end of items',
      'On the final iteration items[i] is undefined because the loop runs one step too far.',
    ],
  ],
  [
    'a rewording that shares only details',
    [
      'a.ts:20',
      'Token expiry is compared in the wrong unit',
      'expiresAt is in seconds but Date.now() is in milliseconds, so every token looks expired.',
    ],
    [
      'a.ts:24',
      'Valid sessions are always rejected',
      'The check mixes milliseconds from Date.now() with the expiresAt seconds value.',
    ],
  ],
  [
    'a terse rewording four lines away',
    ['a.ts:20', 'SQL injection through the name parameter'],
    ['a.ts:24', 'Query is built by concatenating name, which lets an attacker inject SQL'],
  ],
  [
    'a rewording of a race',
    [
      'a.ts:20',
      'Race condition on the balance update',
      'Two concurrent withdrawals both read the old balance and one write is lost.',
    ],
    ['a.ts:24', 'Non-atomic read-modify-write of balance', 'Parallel requests can overdraw the account.'],
  ],
  [
    'a rewording of a leak',
    [
      'a.js:12',
      'Connection is not released on error',
      'If query throws, client.release() is never called and the pool runs dry.',
    ],
    [
      'a.js:16',
      'Pool exhaustion after a failed query',
      'There is no finally block, so the client leaks whenever the query rejects.',
    ],
  ],
  [
    'a cause and its effect in two files',
    [
      'config.ts:12',
      'loadConfig now returns null for a missing file',
      'startServer reads config.port from the result without a check and crashes.',
    ],
    [
      'server.ts:40',
      'startServer crashes when the config file is missing',
      'loadConfig returns null and config.port throws a TypeError.',
    ],
  ],
  [
    'a changed unit and the caller that it breaks',
    [
      'price.ts:12',
      'getPrice now returns cents instead of dollars',
      'Callers such as renderTotal still treat the value as dollars.',
    ],
    [
      'cart.ts:80',
      'Total is 100 times too large',
      'renderTotal formats the result of getPrice as dollars, but it is now in cents.',
    ],
  ],
  [
    'two claims about one subject whose details agree',
    ['a.ts:10', 'Balance update is not in a transaction', 'If the credit fails after the debit, the money is gone.'],
    ['a.ts:10', 'Balance update is not atomic', 'A crash between the debit and the credit loses money.'],
  ],
  [
    'one claim about an identifier with two endings',
    ['a.ts:10', 'Close fileHandle before returning early'],
    ['a.ts:10', 'Close fileHandle before leaving the loop'],
  ],
  ['a vote with no place', ['', 'parseRange overflows on large input'], ['a.ts:24', 'Integer overflow in parseRange']],
  [
    'a vote with a file and no line',
    ['a.ts', 'Password is written to the log'],
    ['a.ts:24', 'Logs the plaintext password'],
  ],
  [
    'an absolute and a relative path',
    ['/home/me/app/src/a.ts:10', 'Missing error handling'],
    ['src/a.ts:10', 'Missing error handling'],
  ],
  ['a bare file name', ['src/a.ts:10', 'Missing error handling'], ['a.ts:10', 'Missing error handling']],
  [
    'Chinese, four lines apart',
    ['a.js:12', '循环边界错误导致数组越界', '循环条件使用了 i <= items.length,最后一次迭代会读取 undefined。'],
    ['a.js:16', '数组访问越界', '最后一次循环时 items[i] 为 undefined,因为循环多执行了一次。'],
  ],
  ['terse Chinese', ['a.js:12', '缓存在更新后没有清除,会返回旧数据'], ['a.js:14', '更新记录之后缓存仍然是旧数据']],
  [
    'Chinese words for one kind of defect',
    ['a.js:12', '用户输入未经转义直接拼接到查询语句中'],
    ['a.js:12', '查询语句存在注入漏洞'],
  ],
  [
    'Japanese',
    ['a.ts:10', '更新後にキャッシュが削除されず古いデータを返す'],
    ['a.ts:12', 'キャッシュに古いデータが残る'],
  ],
  [
    'Russian',
    ['a.ts:10', 'Соединение не закрывается при ошибке запроса'],
    ['a.ts:12', 'После ошибки запроса соединения остаются открытыми'],
  ],
  [
    'English and Chinese with a kind of defect in common',
    ['a.js:12', 'parseRange overflows when maxLength is large', 'The sum wraps around and the bounds check passes.'],
    ['a.js:12', 'parseRange 在 maxLength 很大时发生整数溢出', '相加的结果回绕,检查被绕过。'],
  ],
  [
    'English and Chinese with only identifiers in common',
    [
      'a.js:12',
      'applyCoupon ignores expiresAt, so old coupons still work',
      'A customer can redeem a code from last year and get the discount.',
    ],
    ['a.js:12', 'applyCoupon 没有检查 expiresAt,过期的优惠券仍可使用'],
  ],
])('joins %s', (_, a, b) => {
  expect(defectsIn(a, b)).toBe(1);
});

test('one enclosing function brings distant votes together', () => {
  const pair = (rest) => [
    ['a.ts:10', 'The lock is not released on error', '', rest],
    ['a.ts:38', 'An early error return keeps the lock, which is never released', '', rest],
  ];
  expect(defectsIn(...pair({}))).toBe(2);
  expect(defectsIn(...pair({ scope: 'function transfer() {' }))).toBe(1);
});

test('a vote inside a callback joins one in the function around it', () => {
  const outer = ['a.ts:10', 'The saves inside forEach are not awaited', '', { scope: 'async function sync() {' }];
  const inner = ['a.ts:14', 'forEach does not await each save', '', { scope: 'rows.forEach(async (row) => {' }];
  expect(defectsIn(outer, inner)).toBe(1);
});

test("a vote that names the other's code is linked to it across files", () => {
  const pair = (scope, quote) => [
    ['price.ts:4', 'The amount is in cents where renderTotal expects dollars', '', { scope }],
    ['cart.ts:80', 'The amount in cents from getPrice is shown as dollars', '', { quote }],
  ];
  expect(defectsIn(...pair(undefined, ''))).toBe(2);
  expect(defectsIn(...pair('function getPrice(id) {', 'renderTotal(price);'))).toBe(1);
});
