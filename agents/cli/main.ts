#!/usr/bin/env node
import { runInChild, suitsChild } from './launcher.js';

const args = process.argv.slice(2);
if (suitsChild(args)) runInChild(args);
else await import('./program.js');
