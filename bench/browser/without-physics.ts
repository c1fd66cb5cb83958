import { defineGame } from 'sametick';

export default defineGame({ name: 'bare', physics: false, tick() {} });
