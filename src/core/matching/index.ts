export { explainJoin } from './explain.ts';
export { groupVotes } from './group.ts';
export { rankGroups } from './order.ts';
