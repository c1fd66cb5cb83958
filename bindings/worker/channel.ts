/** A frame that is denied storage may be denied a channel too. Its poses then come only the usual way. */
export function openChannel(name: string): BroadcastChannel | undefined {
  try {
    return new BroadcastChannel(name);
  } catch {
    return undefined;
  }
}
