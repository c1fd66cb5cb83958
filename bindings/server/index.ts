// 'sametick/server': hosting matches, playing in one from Node, and judging tapes.
export type { EndCause, Ending } from '../../kernel/net/protocol/wire.js';
export type { OnlineStatus } from '../net/status.js';
export { createServer, type ServerOptions } from './create-server.js';
export type { CreateRequest, Hooks, JoinRequest, MatchEnd, Refusal, RoomSetup, Vouched } from './hooks.js';
export type { Verdict } from './jobs/judge.js';
export { type JoinOptions, joinMatch, type NodeClient } from './node-client.js';
export { type RefereeOptions, referee } from './referee.js';
export type { Rooms } from './rooms.js';
