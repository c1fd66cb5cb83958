// `**` is the one inexact operation that no patch of Math can reach.
import MagicString from 'magic-string';
import { parseAst } from 'rolldown/parseAst';

/** The name under which a bundled game is given the exact power function. */
export const POWER = '__exactPower';

interface SyntaxNode {
  type: string;
  start: number;
  end: number;
  operator?: string;
  left: SyntaxNode;
  right: SyntaxNode;
  object: SyntaxNode;
  property: SyntaxNode;
  computed?: boolean;
  name?: string;
  value?: unknown;
}

/** Inner ones first. */
function findPowers(node: unknown, found: SyntaxNode[] = []): SyntaxNode[] {
  if (typeof node !== 'object' || node === null) return found;
  for (const child of Object.values(node)) findPowers(child, found);
  if ((node as SyntaxNode).operator?.startsWith('**')) found.push(node as SyntaxNode);
  return found;
}

const powersIn = (code: string) =>
  /[^/*]\*\*[^*]/.test(code) ? findPowers(parseAst(code, { preserveParens: true })) : [];

/** Rewrites `a ** b` and `a **= b` to calls. */
export function rewritePowers(code: string): MagicString {
  const text = new MagicString(code);
  for (const { operator, left, right, start, end } of powersIn(code)) {
    const onMember = left.type === 'MemberExpression' && left.property.type !== 'PrivateIdentifier';
    if (operator === '**') text.prependRight(start, ` ${POWER}(`).update(left.end, right.start, ', ');
    else if (!onMember)
      text.update(left.end, right.start, ` = ${POWER}(${code.slice(left.start, left.end)}, `);
    else {
      // The object and the key are evaluated once, as they are by the operator.
      text.prependRight(start, ` ((o, k, v) => o[k] = ${POWER}(o[k], v))(`);
      if (left.computed)
        text
          .update(left.object.end, left.property.start, ', (')
          .update(left.property.end, right.start, '), ');
      else text.update(left.object.end, right.start, `, ${JSON.stringify(left.property.name)}, `);
    }
    text.appendLeft(end, ')');
  }
  return text;
}

/** A `**` that is left in finished code. A minifier writes whole numbers such as `2**32`, which are exact. */
export function findInexactPower(code: string): string | undefined {
  const isWhole = ({ value }: SyntaxNode) => Number.isInteger(value);
  const inexact = powersIn(code).find(({ left, right }) => !(left.value === 2 && isWhole(right)));
  return inexact && code.slice(inexact.start, inexact.end);
}
