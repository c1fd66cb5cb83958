export { hashColumn, query } from './columns';
export { allocateEntity, freeEntity, setShare } from './entities';
export { hashBytes, hashResult, scratch } from './hash';
export {
  columnsAt,
  due,
  header,
  ids,
  kindTags,
  layout,
  motion,
  moved,
  nextFree,
  resultsAt,
  shares,
} from './layout';
export * from './maths';
export { collectPoses, republish, settleMotion } from './motion';
export { nextRandom, seedRandom } from './random';
export { collectDue, collectTagged } from './scans';
