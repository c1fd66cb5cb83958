#!/usr/bin/env node
import { runHere, runInChild, suitsChild } from './launcher.js';

const args = process.argv.slice(2);
if (suitsChild(args)) runInChild(args);
else await runHere();
