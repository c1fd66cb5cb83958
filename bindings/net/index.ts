export type { Confirmed, Phase } from '../../kernel/net/client/client.js';
export type { Link } from '../../kernel/net/protocol/link.js';
export { type Faults, Loopback } from '../../kernel/net/protocol/loopback.js';
export type { EndCause } from '../../kernel/net/protocol/wire.js';
export type { DesyncReport } from '../../kernel/net/server/desync.js';
export { type ColyseusClientRoom, colyseusLink, colyseusTransport } from './colyseus-link.js';
export {
  type Channel,
  dataChannelLink,
  type Transport,
  webSocketLink,
} from './links.js';
export { type Online, type OnlineOptions, online } from './online.js';
export type { OnlineStatus } from './status.js';
