export type { Confirmed, Phase } from '../../kernel/net/client.js';
export type { DesyncReport } from '../../kernel/net/desync.js';
export type { Link } from '../../kernel/net/link.js';
export { type Faults, Loopback } from '../../kernel/net/loopback.js';
export { type Channel, type ColyseusClientRoom, colyseusLink, dataChannelLink, webSocketLink } from './links.js';
export { type Online, type OnlineOptions, online } from './online.js';
export type { OnlineStatus } from './online-host.js';
