export { hashColumn, query } from './columns';
export { allocateEntity, freeEntity, setShare } from './entities';
export { hashBytes, hashResult, scratch } from './hash';
export { columnsAt, header, layout, resultsAt, slotColumn } from './layout';
export * from './maths';
export { collectPoses, republish, settleMotion } from './motion';
export { nextRandom, seedRandom } from './random';
export { collectDue, collectTagged } from './scans';
