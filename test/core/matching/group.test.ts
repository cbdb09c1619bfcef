import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { explainJoin, groupVotes, rankGroups } from '../../../src/core/matching/index.ts';
import { rate } from '../../../src/core/severity.ts';
import { vote } from './votes.ts';

const lanesOf = (groups) => groups.map((group) => group.map(({ lane }) => lane).sort()).sort();
const overflow = (lane, rest) => vote(lane, 'a.ts:10', 'parseRange overflows on large input', '', rest);

afterEach(() => vi.restoreAllMocks());

describe('a round', () => {
  test('of three votes on one line gives the pair and the odd one out', () => {
    const { groups } = groupVotes([
      overflow('a'),
      vote('b', 'a.ts:10', 'Integer overflow in parseRange'),
      vote('c', 'a.ts:10', 'parseRange accepts a negative start'),
    ]);
    expect(lanesOf(groups)).toEqual([['a', 'b'], ['c']]);
  });

  test('does not fuse a chain of neighbours', () => {
    const words = 'cache tenant header socket buffer cursor ledger invoice coupon locale schema worker'.split(' ');
    const chain = words.slice(2).map((_, n) => vote(`lane${n}`, `a.ts:${10 + n}`, words.slice(n, n + 3).join(' ')));
    for (const [n, next] of chain.slice(1).entries()) expect(groupVotes([chain[n], next]).groups).toHaveLength(1);
    for (const group of groupVotes(chain).groups) expect(group.length).toBeLessThanOrEqual(4);
  });

  test('does not join two defects through a vote that mentions both', () => {
    const { groups } = groupVotes([
      vote('a', 'a.ts:10', 'The tenant is left out of the cache key'),
      vote('b', 'a.ts:10', 'The tenant is left out of the cache key, and coupons round down to whole dollars'),
      vote('c', 'a.ts:10', 'Coupons round down to whole dollars'),
    ]);
    expect(groups).toHaveLength(2);
  });

  test('keeps two defects on a line apart when three lanes report each', () => {
    const negative = (lane) => vote(lane, 'a.ts:10', 'parseRange accepts a negative input');
    const { groups } = groupVotes([...['a', 'b', 'c'].map((lane) => overflow(lane)), ...['d', 'e', 'f'].map(negative)]);
    expect(lanesOf(groups).map(String)).toEqual(['a,b,c', 'd,e,f']);
  });

  test('gathers the sides of one defect that a lane lists apart', () => {
    const both =
      'The deleteEvent calls inside forEach are not awaited, so errors are lost and the email goes out early';
    const { groups } = groupVotes([
      vote('a', 'a.ts:10', 'Errors from deleteEvent are lost because forEach does not await'),
      vote('a', 'a.ts:10', 'The email goes out early because forEach does not await deleteEvent', '', { index: 1 }),
      vote('b', 'a.ts:10', both),
      vote('c', 'a.ts:10', 'forEach does not await deleteEvent', 'Errors are lost, and the email goes out early.'),
    ]);
    expect(groups).toHaveLength(1);
  });

  test('keeps two defects apart when some lanes list both and others blur them', () => {
    const listed = ['a', 'b'].flatMap((lane) => [
      vote(lane, 'a.ts:10', 'The path parameter reaches open and reads local files'),
      vote(lane, 'a.ts:10', 'The path parameter reaches urlopen and reads remote hosts', '', { index: 1 }),
    ]);
    const blurred = ['c', 'd', 'e'].map((lane) =>
      vote(lane, 'a.ts:10', 'The path parameter reads local files and remote hosts'),
    );
    expect(groupVotes([...listed, ...blurred]).groups).toHaveLength(2);
  });

  test('joins a finding that a lane wrote twice', () => {
    expect(groupVotes([overflow('a'), overflow('a', { index: 1 })]).groups).toHaveLength(1);
  });

  test('pairs like-worded findings on adjacent lines by line, when the lanes list both', () => {
    const votes = ['a', 'b'].flatMap((lane) =>
      [10, 11].map((line, index) => vote(lane, `a.ts:${line}`, 'Hard-coded password', '', { index })),
    );
    expect(groupVotes(votes).groups.map((group) => group.map(({ line }) => line))).toEqual([
      [10, 10],
      [11, 11],
    ]);
  });

  test('shows the vote that agrees most with the others', () => {
    const { groups } = groupVotes([
      vote('a', 'a.ts:10', 'Overflow wraps the range to a negative number'),
      vote('b', 'a.ts:10', 'A large end overflows parseRange and wraps the range to a negative number'),
      vote('c', 'a.ts:10', 'parseRange overflows on a large end'),
    ]);
    expect(groups.map((group) => group[0].lane)).toEqual(['b']);
  });

  test('shows the fuller vote of two', () => {
    const { groups } = groupVotes([overflow('a'), overflow('b', { detail: 'An end above 2^31 turns negative.' })]);
    expect(groups.map((group) => group[0].lane)).toEqual(['b']);
  });

  test('builds the slow word segmenter only for unspaced text', () => {
    const { Segmenter } = Intl;
    const built = vi.spyOn(Intl, 'Segmenter').mockImplementation(
      class {
        segment = (text) => new Segmenter('zh', { granularity: 'word' }).segment(text);
      },
    );
    groupVotes([overflow('a'), overflow('b')]);
    expect(built).not.toHaveBeenCalled();
    groupVotes([vote('a', '', '缓存返回旧数据'), vote('b', '', '缓存里还是旧数据')]);
    expect(built).toHaveBeenCalledOnce();
  });
});

describe('a later round', () => {
  const later = (...args) => ({ ...vote(...args), round: 2 });

  test("matches a lane's rewording of its own finding", () => {
    const again = later('a', 'a.ts:12', 'Integer overflow in parseRange');
    expect(groupVotes([again], [[overflow('a')]])).toEqual({ groups: [], joined: [[again]] });
  });

  test.each([10, 13])('keeps a different defect on line %i out of a known finding', (line) => {
    const lanes = ['a', 'b', 'c', 'd', 'e', 'f'];
    const fresh = lanes.map((lane) => later(lane, `a.ts:${line}`, 'parseRange accepts a negative input'));
    const { groups, joined } = groupVotes(fresh, [lanes.map((lane) => overflow(lane))]);
    expect([lanesOf(groups), joined]).toEqual([[lanes], [[]]]);
  });

  test('matches a rewording although the lanes copied each other', () => {
    const lanes = ['a', 'b', 'c', 'd', 'e', 'f'];
    const fresh = lanes.map((lane) => later(lane, 'a.ts:10', 'Integer overflow in parseRange'));
    expect(groupVotes(fresh, [lanes.map((lane) => overflow(lane))]).groups).toEqual([]);
  });

  test('matches its title on the same lines, however the details differ', () => {
    const lanes = ['a', 'b', 'c'];
    const known = lanes.map((lane) =>
      vote(lane, 'a.ts:10', 'Wrong total', 'Shipping gets added before tax is worked out.'),
    );
    const fresh = lanes.map((lane) => later(lane, 'a.ts:10', 'Wrong total', 'Freight must stay outside the VAT base.'));
    expect(groupVotes(fresh, [known]).groups).toEqual([]);
  });

  test('keeps the same mistake in other code nearby out of a known finding', () => {
    const title = (name) => `Untrusted bytes from the request reach ${name}, allowing code execution`;
    const known = [[vote('a', 'a.py:10', title('load_all()'))]];
    const again = (title) => groupVotes([later('b', 'a.py:13', title)], known).joined[0];
    expect(again('Code execution: load_all() gets untrusted request bytes')).toHaveLength(1);
    expect(again('Code execution: read_pickle() gets untrusted request bytes')).toHaveLength(0);
  });

  test('keeps another defect of the same call out of a known finding, when each side agrees in itself', () => {
    const lanes = ['a', 'b', 'c'];
    const known = lanes.map((lane) =>
      vote(lane, 'a.ts:10', 'The image download accepts any internal host from the user'),
    );
    const fresh = lanes.map((lane) =>
      later(lane, 'a.ts:10', 'TLS certificates go unverified for the remote host of an image download'),
    );
    expect(groupVotes(fresh, [known]).joined).toEqual([[]]);
  });

  test('gives a vote to only one of two known findings that look alike', () => {
    const { groups, joined } = groupVotes([overflow('c', { round: 2 })], [[overflow('a')], [overflow('b')]]);
    expect([groups.length, joined.flat().length]).toEqual([0, 1]);
  });

  test('with no votes reads no known finding', () => {
    const unreadable = new Proxy({}, { get: () => expect.unreachable() });
    expect(groupVotes([], [[unreadable]])).toEqual({ groups: [], joined: [[]] });
  });
});

test('the list runs from consensus to single-model to P3, each by severity and then by agreement', () => {
  const expected = ['P1 P2', 'P2 P2 P2', 'P2 P2', 'P2 P3', 'P0', 'P1', 'P2', 'P3 P3 P3', 'P3'];
  const findings = expected.map((name) => ({
    name,
    votes: name.split(' ').map((severity, n) => overflow(`lane${n}`, { severity })),
  }));
  expect(rankGroups(findings.toReversed()).map(({ name }) => name)).toEqual(expected);
});

test.each([
  ['a.ts:10', 'same lines; shares overflow, parseRange'],
  ['a.ts:14', '4 lines apart; shares overflow, parseRange'],
  ['b.ts:10', 'another file; shares overflow, parseRange'],
  ['', 'no line to compare; shares overflow, parseRange'],
])('a join from "%s" is explained', (place, reason) => {
  const joining = vote('b', place, 'Integer overflow in parseRange');
  expect(explainJoin(joining, [overflow('a'), joining])).toBe(reason);
});

describe('in any round', () => {
  const words = 'null parseRange overflow the user leak `id` save() 缓存 越界 __proto__ constructor ! é'.split(' ');
  const text = fc.oneof(
    { weight: 5, arbitrary: fc.array(fc.constantFrom(...words), { maxLength: 6 }).map((list) => list.join(' ')) },
    { weight: 1, arbitrary: fc.string({ unit: 'binary' }) },
  );
  const claim = fc.record({
    place: fc.constantFrom('', 'a.ts', 'a.ts:10', 'src/a.ts:10', 'a.ts:8-14', 'a.ts:90', 'b.ts:10'),
    title: text,
    detail: text,
    severity: fc.constantFrom('P0', 'P1', 'P2', 'P3'),
    scope: fc.constantFrom(undefined, 'function f() {', 'function g() {'),
  });
  const round = fc
    .array(fc.array(claim, { maxLength: 5 }), { maxLength: 6 })
    .map((lanes) =>
      lanes.flatMap((claims, n) =>
        claims.map(({ place, title, detail, ...rest }, index) =>
          vote(`lane${n}`, place, title, detail, { ...rest, index }),
        ),
      ),
    );
  const check = (...args) => fc.assert(fc.property(...args), { seed: 3, numRuns: 150 });
  const ratings = (votes) => groupVotes(votes).groups.map(rate);

  test('no vote is lost or counted twice', () => {
    check(round, round, (earlier, fresh) => {
      const votes = fresh.map((each) => ({ ...each, round: 2 }));
      const known = groupVotes(earlier).groups;
      const { groups, joined } = groupVotes(votes, known);
      const placed = [...groups, ...joined].flat();
      expect(placed.map((each) => votes.indexOf(each)).sort((a, b) => a - b)).toEqual([...votes.keys()]);
      expect(joined).toHaveLength(known.length);
      expect(groups).not.toContainEqual([]);
    });
  });

  test('lane order changes nothing', () => {
    const shuffled = round.chain((votes) =>
      fc.tuple(fc.constant(votes), fc.shuffledSubarray(votes, { minLength: votes.length })),
    );
    const rank = (groups) => rankGroups(groups.map((votes) => ({ votes })));
    check(shuffled, ([votes, reordered]) => {
      const { groups } = groupVotes(votes);
      expect(groupVotes(reordered).groups).toEqual(groups);
      expect(rank(groups.toReversed())).toEqual(rank(groups));
    });
  });

  test('agreement never lifts a P3', () => {
    check(round, (votes) =>
      ratings(votes.map((each) => ({ ...each, severity: 'P3' }))).every(({ severity }) => severity === 'P3'),
    );
  });

  test('one model never makes consensus', () => {
    check(round, (votes) =>
      ratings(votes.map((each) => ({ ...each, model: 'sol' }))).every(
        ({ consensus, severity, baseSeverity }) => !consensus && severity === baseSeverity,
      ),
    );
  });
});
