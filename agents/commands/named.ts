import { UsageError, unknownName } from '../../kernel/data/errors.js';
import { OPERATIONS } from './index.js';
import type { Operation } from './operation.js';

export function operationNamed(name: string, among = OPERATIONS): Operation {
  const operation = among.find((operation) => operation.name === name);
  if (operation) return operation;
  const names = among.map((operation) => operation.name);
  throw new UsageError(unknownName('operation', name, names));
}
