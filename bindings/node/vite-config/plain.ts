// Loading Vite and its plugins takes longer than most commands do. Most configurations hold nothing that a game follows.
import { type ESTree, parseSync } from 'rolldown/utils';

/** Their exports change nothing in a game's bundle. */
const PLAIN_PACKAGES = /^(vite|vitest\/config|sametick\/vite|@vitejs\/plugin-react|@tailwindcss\/vite)$/;
const PLAIN_KEYS = /^(base|build|css|logLevel|optimizeDeps|preview|publicDir|server|test|worker)$/;

/** Whether the text alone shows that a configuration has no effect on a game. When in doubt, it is not plain. */
export function isPlainConfig(path: string, text: string): boolean {
  const { program, errors } = parseSync(path, text);
  /** What each local name was imported as. */
  const imported = new Map<string, string>();
  let config: ESTree.Node | undefined;
  for (const statement of program.body) {
    if (statement.type === 'ExportDefaultDeclaration') config = statement.declaration;
    else if (statement.type !== 'ImportDeclaration' || !PLAIN_PACKAGES.test(statement.source.value))
      return false;
    else
      for (const specifier of statement.specifiers) {
        const original = specifier.type === 'ImportSpecifier' && specifier.imported;
        imported.set(specifier.local.name, original && 'name' in original ? original.name : 'default');
      }
  }

  const calls = (node: ESTree.Node | null | undefined, ...names: string[]): node is ESTree.CallExpression =>
    node?.type === 'CallExpression' &&
    node.callee.type === 'Identifier' &&
    names.includes(imported.get(node.callee.name) ?? '');
  const isPlainProperty = (property: ESTree.ObjectPropertyKind) => {
    if (property.type !== 'Property' || property.computed || property.key.type !== 'Identifier') return false;
    const { key, value } = property;
    if (key.name !== 'plugins') return PLAIN_KEYS.test(key.name);
    return (
      value.type === 'ArrayExpression' && value.elements.every((each) => calls(each, 'default', 'sametick'))
    );
  };
  if (calls(config, 'defineConfig')) config = config.arguments[0];
  return (
    errors.length === 0 && config?.type === 'ObjectExpression' && config.properties.every(isPlainProperty)
  );
}
