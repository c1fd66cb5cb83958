import { sametick } from 'sametick/vite';
import { defineConfig } from 'vite';

export default defineConfig({ plugins: [sametick({ game: 'src/game.ts' })] });
