// Every method that a game can call on a Rapier wrapper. tools/rapier-methods.ts classifies Rapier's own.
import { type Kind, signatures } from '#generated/rapier-signatures.js';

export interface Parameter {
  readonly name: string;
  /** As Rapier declares it. */
  readonly type: string;
  readonly optional: boolean;
}

export interface Method {
  readonly kind: Kind;
  readonly parameters: readonly Parameter[];
}

/** The methods that the kernel adds to Rapier's classes. Added getters need no entry. */
const ADDED: typeof signatures = {
  KinematicCharacterController: {
    move: 'searchAndWrite translation:Vector',
    setShape: 'searchAndWrite shape:Shape',
  },
};

function parse(signature: string): Method {
  const [kind, ...words] = signature.split(' ');
  const parameters = words.map((word) => {
    const [name = '', type = ''] = word.split(/\??:/);
    return { name, type, optional: word.includes('?:') };
  });
  return { kind: kind as Kind, parameters };
}

/** By class and name. */
export const METHODS: ReadonlyMap<string, ReadonlyMap<string, Method>> = new Map(
  Object.entries(signatures).map(([className, methods]) => [
    className,
    new Map(Object.entries({ ...methods, ...ADDED[className] }).map(([name, text]) => [name, parse(text)])),
  ]),
);
