import type { Page } from 'puppeteer-core';
import { messageOf } from '../../kernel/data/errors.js';

const MAX_LINES = 100;

function add(list: string[], line: string): void {
  if (list.length < MAX_LINES && !list.includes(line)) list.push(line);
}

/** What has gone wrong in a page. */
export class PageLog {
  readonly pageErrors: string[] = [];
  readonly consoleErrors: string[] = [];
  readonly failedRequests: string[] = [];
  /** The page has thrown, or one of its scripts is missing. */
  isBroken = false;

  constructor(page: Page) {
    page.on('pageerror', (error) => {
      add(this.pageErrors, messageOf(error));
      this.isBroken = true;
    });
    page.on('console', (line) => {
      // The browser also logs each failed request.
      if (line.type() === 'error' && !line.text().startsWith('Failed to load resource'))
        add(this.consoleErrors, line.text());
    });
    page.on('response', (response) => {
      if (response.status() < 400) return;
      this.#addRequest(response.url(), `answered ${response.status()}`);
      this.isBroken ||= /\.m?js$/.test(response.url());
    });
    page.on('requestfailed', (request) => {
      const cause = request.failure()?.errorText;
      if (cause !== 'net::ERR_ABORTED') this.#addRequest(request.url(), `failed: ${cause}`);
    });
  }

  #addRequest(url: string, how: string): void {
    if (!url.endsWith('/favicon.ico')) add(this.failedRequests, `${url} ${how}`);
  }

  get errors(): string[] {
    return [...this.pageErrors, ...this.consoleErrors, ...this.failedRequests];
  }
}
