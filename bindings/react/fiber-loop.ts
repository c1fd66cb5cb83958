import { useEffect } from 'react';
import { useProvided } from './context.js';

/** Runs the game's frame before React Three Fiber's. A canvas that is older than the run would draw a frame late. */
export function useFiberLoop(): void {
  const { frame } = useProvided();
  useEffect(() => {
    if (!frame) return;
    // Imported here, where a canvas has already loaded it, so that plain React needs none of it.
    const added = import('@react-three/fiber').then(({ addEffect }) => addEffect(frame));
    return () => void added.then((remove) => remove());
  }, [frame]);
}
