import { expect, test } from 'vitest';
import { defectsIn } from './votes.ts';

test.each([
  ['a generic title in two files', ['a.ts:10', 'Missing error handling'], ['b.ts:10', 'Missing error handling']],
  [
    'a generic title far apart in one file',
    ['a.ts:10', 'Possible null dereference'],
    ['a.ts:90', 'Possible null dereference'],
  ],
  [
    'a generic title and detail in two files',
    ['a.ts:10', 'SQL injection', 'User input is concatenated into the query.'],
    ['b.ts:30', 'SQL injection', 'User input is concatenated into the query.'],
  ],
  [
    'one title with one name in two files',
    ['a.ts:10', 'No null check on userId'],
    ['b.ts:10', 'No null check on userId'],
  ],
  [
    'a path that only ends like another',
    ['src/data.ts:10', 'Missing error handling'],
    ['a.ts:10', 'Missing error handling'],
  ],
  [
    'a generic title in neighbouring functions',
    ['a.ts:10', 'Missing error handling', '', { scope: 'function load() {' }],
    ['a.ts:14', 'Missing error handling', '', { scope: 'function save() {' }],
  ],
  [
    'one faulty line copied to two files',
    ['a.ts:10', 'fetchUser(userId) is not awaited', '', { quote: 'fetchUser(userId);' }],
    ['b.ts:30', 'fetchUser(userId) is not awaited', '', { quote: 'fetchUser(userId);' }],
  ],
  [
    'one complaint about two variables on a line',
    ['a.ts:10', 'Missing null check on user'],
    ['a.ts:10', 'Missing null check on order'],
  ],
  [
    'two missing checks on one variable',
    ['a.ts:10', 'Missing null check on user'],
    ['a.ts:10', 'Missing permission check on user'],
  ],
  [
    'one sentence about two sinks',
    ['a.ts:10', 'User input is not escaped in the SQL query', 'The name parameter lets an attacker inject SQL.'],
    ['a.ts:10', 'User input is not escaped in the HTML response', 'An attacker can inject a script through name.'],
  ],
  [
    'one sentence about two triggers',
    ['a.ts:10', 'Potential bug: the function may return the wrong value when the list is empty'],
    ['a.ts:10', 'Potential bug: the function may return the wrong value when the price is negative'],
  ],
  [
    'two defects that share a function name',
    ['a.ts:10', 'SQL injection in findUser'],
    ['a.ts:10', 'findUser does not await the query'],
  ],
  [
    'two defects that share several names',
    ['a.js:12', 'Crash when user is null', 'getUser can return null and user.name is read without a check.'],
    ['a.js:12', 'User name is not escaped', 'user.name from getUser goes into the HTML as it is, which allows XSS.'],
  ],
  [
    'two defects of one call',
    ['a.ts:10', 'fetch has no timeout', 'A slow server hangs the request forever.'],
    ['a.ts:10', 'fetch follows a user-supplied URL', 'The server will request internal hosts for an attacker.'],
  ],
  [
    'two claims about the subject that opens both titles',
    ['a.ts:10', 'The retry loop never stops on a 401'],
    ['a.ts:10', 'The retry loop has no backoff delay'],
  ],
  [
    'two claims about the subject that ends both titles',
    ['a.ts:10', 'Wrong status code in the error response'],
    ['a.ts:10', 'Stack trace in the error response'],
  ],
  [
    'one complaint about two nouns, each with its own effect',
    ['a.ts:10', 'Missing validation of the amount allows negative transfers'],
    ['a.ts:10', 'Missing validation of the recipient allows transfers to closed accounts'],
  ],
  [
    'two claims that share only a contraction',
    ['a.ts:10', "It doesn't paginate"],
    ['a.ts:10', "Export doesn't compress"],
  ],
  ['two generic titles on one line', ['a.ts:10', 'Missing input validation'], ['a.ts:10', 'Missing error handling']],
  [
    'two defects three lines apart',
    ['a.ts:10', 'Token is logged in plain text'],
    ['a.ts:13', 'Token is compared without constant time'],
  ],
  [
    'two defects in one cache',
    ['a.js:12', 'Cache key ignores the tenant', "Two tenants with the same user id read each other's cached data."],
    ['a.js:15', 'Cache grows without limit', 'Entries are added for every key and never evicted.'],
  ],
  [
    'two Chinese defects on one line',
    ['a.js:12', '用户输入未经转义直接拼接到查询语句中'],
    ['a.js:12', '查询结果为空时程序崩溃'],
  ],
  [
    'one Chinese sentence about two variables',
    ['a.js:12', '没有检查用户是否为空'],
    ['a.js:12', '没有检查订单是否为空'],
  ],
  [
    'English and Chinese about different kinds of defect',
    ['a.js:12', 'parseRange overflows on large input'],
    ['a.js:12', 'parseRange 返回空值时调用方崩溃'],
  ],
])('keeps apart %s', (_, a, b) => {
  expect(defectsIn(a, b)).toBe(2);
});
